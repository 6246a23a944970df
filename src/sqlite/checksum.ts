export type Checksum = readonly [number, number];

export const ZERO: Checksum = [0, 0];

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** SQLite's WAL checksum (file format, section 4.2) over `[from, to)`, continued from `seed`. */
export function checksum(words: DataView, from: number, to: number, seed: Checksum, littleEndian = true): Checksum {
  let a = seed[0];
  let b = seed[1];
  for (let at = from; at < to; at += 8) {
    a = (a + words.getInt32(at, littleEndian) + b) | 0;
    b = (b + words.getInt32(at + 4, littleEndian) + a) | 0;
  }
  return [a, b];
}

export function isStoredAt(words: DataView, at: number, [a, b]: Checksum): boolean {
  return words.getInt32(at) === a && words.getInt32(at + 4) === b;
}

/** 53 bits of a page. Page 1's change counters, size and free list move with every append and decide no answer. */
export function fingerprint(number: number, page: DataView): number {
  const [a, b] =
    number === 1
      ? checksum(page, 96, page.byteLength, checksum(page, 40, 88, checksum(page, 0, 24, ZERO)))
      : checksum(page, 0, page.byteLength, ZERO);
  return (a >>> 0) * 2 ** 21 + (b >>> 11);
}
