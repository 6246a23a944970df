// A write-once database followed by a checksum of each page, since SQLite itself takes a changed digit for true.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { type Checksum, checksum, isStoredAt, viewOf } from './checksum';
import type { Pages } from './connection';
import { readAt } from './files';

export const SEALED_PAGE_BYTES = 16_384;
const SEAL_BYTES = 8;

/** Seeded by the page's number, so that neither a page in the wrong place nor a file of zeros passes. */
const sealOf = (words: DataView, start: number, number: number): Checksum =>
  checksum(words, start, start + SEALED_PAGE_BYTES, [number, 0]);

/** `database` must have pages of `SEALED_PAGE_BYTES`. */
export function sealed(database: Uint8Array): Buffer {
  const pageCount = database.length / SEALED_PAGE_BYTES;
  const [words, seals] = [viewOf(database), Buffer.alloc(pageCount * SEAL_BYTES)];
  for (let index = 0; index < pageCount; index++) {
    const [a, b] = sealOf(words, index * SEALED_PAGE_BYTES, index + 1);
    seals.writeInt32BE(b, seals.writeInt32BE(a, index * SEAL_BYTES));
  }
  return Buffer.concat([database, seals]);
}

export class SealedFile implements Pages {
  readonly pageSize = SEALED_PAGE_BYTES;
  readonly pageCount: number;
  /** The first failed read, kept to be raised after the query. */
  error: Error | undefined;
  readonly #file: number;
  readonly #seals: DataView;
  readonly #page = Buffer.alloc(SEALED_PAGE_BYTES);
  readonly #words = viewOf(this.#page);

  constructor(path: string) {
    this.#file = openSync(path, 'r');
    try {
      this.pageCount = Math.floor(fstatSync(this.#file).size / (this.pageSize + SEAL_BYTES));
      this.#seals = viewOf(readAt(this.#file, this.pageCount * this.pageSize, this.pageCount * SEAL_BYTES));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  serve(number: number): Uint8Array {
    try {
      readSync(this.#file, this.#page, 0, this.pageSize, (number - 1) * this.pageSize);
      if (!isStoredAt(this.#seals, (number - 1) * SEAL_BYTES, sealOf(this.#words, 0, number)))
        throw new Error(`page ${number} fails its checksum`);
    } catch (error) {
      this.error ??= error as Error;
      this.#page.fill(0);
    }
    return this.#page;
  }

  close(): void {
    closeSync(this.#file);
  }
}
