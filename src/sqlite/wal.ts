import { readSync } from 'node:fs';
import { type Checksum, checksum, isStoredAt, viewOf, ZERO } from './checksum';
import { BusyError, isPageSize, readAt } from './files';

const HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const MAGIC = 0x377f0683; // its last bit gives the checksum's byte order
const VERSION = 3007000;
const WITNESSED_FRAMES = 16;
const LONG_TRANSACTION_FRAMES = 256;

type Witness = readonly [position: number, bytes: Buffer];

/** What new commits allow a checkpoint to do to the main file. */
export interface Commits {
  readonly written: Set<number>;
  shrank: boolean;
}

/** The committed frames of one generation of a write-ahead log, that is, under one header. */
export class Wal {
  readonly pageSize: number;
  /** The database's size at the last commit; 0 before the first. */
  pageCount = 0;
  readonly #header: Buffer;
  readonly #littleEndian: boolean;
  readonly #pagePositions = new Map<number, number>();
  #end = HEADER_BYTES;
  #sum: Checksum;
  #witnesses: Witness[] = [];

  private constructor(header: Buffer) {
    this.#header = header;
    this.pageSize = header.readUInt32BE(8);
    this.#littleEndian = (header.readUInt32BE(0) & 1) === 0;
    this.#sum = checksum(viewOf(header), 0, 24, ZERO, this.#littleEndian);
  }

  /** Undefined for a log that SQLite would ignore too. */
  static open(file: number): Wal | undefined {
    const header = readAt(file, 0, HEADER_BYTES);
    if (header.length < HEADER_BYTES || (header.readUInt32BE(0) | 1) !== MAGIC) return undefined;
    const wal = new Wal(header);
    if (!isPageSize(wal.pageSize) || !isStoredAt(viewOf(header), 24, wal.#sum)) {
      wal.#assertContinuesIn(file);
      return undefined;
    }
    if (header.readUInt32BE(4) !== VERSION) throw new Error('its write-ahead log has an unknown version');
    return wal;
  }

  /** Differs after every commit. */
  get state(): string {
    return `${this.#end}:${this.#sum.join(':')}`;
  }

  positionOf(page: number): number | undefined {
    return this.#pagePositions.get(page);
  }

  /** False after a restart, or once a killed writer's unpublished last commit has been written over. */
  continuesIn(file: number): boolean {
    const witnesses: Witness[] = [...this.#witnesses, [0, this.#header]];
    return witnesses.every(([position, bytes]) => readAt(file, position, bytes.length).equals(bytes));
  }

  /** Takes in the commits made since the last call. */
  catchUp(file: number): Commits {
    const commits: Commits = { written: new Set(), shrank: false };
    const frame = Buffer.alloc(FRAME_HEADER_BYTES + this.pageSize);
    const words = viewOf(frame);
    let sum = this.#sum;
    let pending: [page: number, position: number][] = [];
    let witnesses: Witness[] = [];
    for (let at = this.#end; this.#readFrame(file, at, frame); at += frame.length) {
      sum = checksum(words, 0, 8, sum, this.#littleEndian);
      sum = checksum(words, FRAME_HEADER_BYTES, frame.length, sum, this.#littleEndian);
      if (!isStoredAt(words, 16, sum)) break;
      pending.push([frame.readUInt32BE(0), at + FRAME_HEADER_BYTES]);
      if (witnesses.length < WITNESSED_FRAMES) witnesses.push([at, Buffer.from(frame.subarray(0, FRAME_HEADER_BYTES))]);

      const pageCount = frame.readUInt32BE(4);
      if (pageCount === 0) {
        // An uncommitted tail can be hundreds of megabytes; its headers alone show that it needs no checksum.
        if (pending.length === LONG_TRANSACTION_FRAMES && !this.#hasCommitFrom(file, at)) break;
        continue;
      }
      for (const [page, position] of pending) {
        this.#pagePositions.set(page, position);
        commits.written.add(page);
      }
      commits.shrank ||= pageCount < this.pageCount;
      this.pageCount = pageCount;
      this.#end = at + frame.length;
      this.#sum = sum;
      this.#witnesses = witnesses;
      pending = [];
      witnesses = [];
    }
    this.#assertContinuesIn(file);
    return commits;
  }

  /** Fills `frame`, and says whether it belongs to this generation. */
  #readFrame(file: number, position: number, frame: Buffer): boolean {
    return (
      readSync(file, frame, 0, frame.length, position) === frame.length &&
      frame.readUInt32BE(0) !== 0 &&
      frame.compare(this.#header, 16, 24, 8, 16) === 0
    );
  }

  #hasCommitFrom(file: number, start: number): boolean {
    const header = Buffer.alloc(FRAME_HEADER_BYTES);
    for (let at = start; this.#readFrame(file, at, header); at += FRAME_HEADER_BYTES + this.pageSize) {
      if (header.readUInt32BE(4) !== 0) return true;
    }
    return false;
  }

  #assertContinuesIn(file: number): void {
    if (!this.continuesIn(file)) throw new BusyError('its write-ahead log restarted');
  }
}
