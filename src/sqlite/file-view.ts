import { fstatSync, openSync, readSync } from 'node:fs';
import { viewOf } from './checksum';
import type { Pages } from './connection';
import { BusyError, closeIfOpen, isPageSize, openIfPresent, readAt } from './files';
import { type Commits, Wal } from './wal';

const HEADER_BYTES = 100;
const MAGIC = 'SQLite format 3\0';

function readPageSize(main: number): number {
  const header = readAt(main, 0, HEADER_BYTES);
  if (header.length === 0) throw new Error('the file is empty');
  if (header.toString('latin1', 0, MAGIC.length) !== MAGIC) throw new Error('it is not a SQLite database');
  if (header.length < HEADER_BYTES) throw new Error('the file is cut short');
  const stored = header.readUInt16BE(16);
  const size = stored === 1 ? 65536 : stored;
  if (!isPageSize(size)) throw new Error('it is not a SQLite database');
  return size;
}

function assertNoHotJournal(path: string): void {
  const journal = openIfPresent(`${path}-journal`);
  try {
    if (journal !== undefined && readAt(journal, 0, 1)[0]) {
      throw new BusyError('its rollback journal holds an unfinished transaction');
    }
  } finally {
    closeIfOpen(journal);
  }
}

/** A database and its write-ahead log as they are now, opened by name and without a lock. */
export class FileView implements Pages {
  readonly pageSize: number;
  readonly pageCount: number;
  readonly wal: Wal | undefined;
  /** The commits that `knownWal` had not seen. */
  readonly newCommits: Commits | undefined;
  /** The page that `serve` gave last. */
  readonly words: DataView;
  /** The first failed read, kept to be raised after the query. */
  error: Error | undefined;
  readonly #page: Buffer;
  readonly #walFile: number | undefined;
  readonly #mainFile!: number;
  #headerPageCount = 0;

  constructor(path: string, knownWal?: Wal) {
    try {
      this.#walFile = openIfPresent(`${path}-wal`); // before the main file, so that a replaced one shows
      if (this.#walFile !== undefined) {
        this.wal = knownWal?.continuesIn(this.#walFile) ? knownWal : Wal.open(this.#walFile);
        this.newCommits = this.wal?.catchUp(this.#walFile);
      }
      if (!this.wal) assertNoHotJournal(path);
      this.#mainFile = openSync(path, 'r');
      this.pageSize = readPageSize(this.#mainFile);
      if (this.wal && this.wal.pageSize !== this.pageSize) {
        throw new BusyError('its write-ahead log belongs to another database');
      }
      this.pageCount = this.wal?.pageCount || Math.ceil(fstatSync(this.#mainFile).size / this.pageSize);
      this.#page = Buffer.alloc(this.pageSize);
      this.words = viewOf(this.#page);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Differs whenever the content may have. */
  get state(): string {
    const { ino, size, mtimeMs, ctimeMs } = fstatSync(this.#mainFile);
    return [ino, size, mtimeMs, ctimeMs, this.wal?.state].join(':');
  }

  /** Whether page 1, once served, promised more pages than there are. SQLite calls that "malformed". */
  get isCutShort(): boolean {
    return this.#headerPageCount > this.pageCount;
  }

  get walWasReplaced(): boolean {
    return this.#walFile !== undefined && this.wal?.continuesIn(this.#walFile) === false;
  }

  serve(number: number): Uint8Array {
    const page = this.#page;
    const inWal = this.wal?.positionOf(number);
    const file = inWal === undefined ? this.#mainFile : (this.#walFile as number);
    try {
      // Exactly one page: Windows locks the page at 1 GiB, so reading ahead could fail.
      if (readSync(file, page, 0, page.length, inWal ?? (number - 1) * page.length) < page.length) {
        throw new Error('the file is cut short');
      }
    } catch (error) {
      this.error ??= error as Error;
      page.fill(0);
    }
    if (number === 1) {
      this.#headerPageCount = page.readUInt32BE(28);
      if (page[19] === 2) page[18] = page[19] = 1; // so that SQLite looks for no log itself
    }
    return page;
  }

  close(): void {
    closeIfOpen(this.#walFile);
    closeIfOpen(this.#mainFile);
  }
}
