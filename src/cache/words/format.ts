// Where each word occurs in the passages of one tier, taken as one long text.
//
// Words have even positions, and the pieces of an identifier the odd one after it, so pieces never form a phrase.
// Words that start alike share a row of `words`, and their positions the row of `positions` with the same id.

export const POSTINGS_SCHEMA = `
  CREATE TABLE tiers (tier TEXT PRIMARY KEY, starts BLOB);
  CREATE TABLE words (id INTEGER PRIMARY KEY, tier TEXT, head INTEGER, list TEXT, offsets BLOB);
  CREATE INDEX words_by_head ON words (tier, head);
  CREATE TABLE positions (id INTEGER PRIMARY KEY, gaps BLOB)`;

/** From one word's position to the next one's. */
export const STEP = 2;

/** Marks a word written as a command's flag, so that `rm -rf` can be told from `rm` without `rf`. */
export const FLAG_MARK = '\u2010';

/** The heads of all words with one first character lie in a range of this length. */
export const HEADS_PER_INITIAL = 0x80;

/** Stands for what the words of one row start with: two characters if they are ASCII, and otherwise one. */
export function headOf(word: string): number {
  const [first, second] = [word.codePointAt(0) ?? 0, word.length > 1 ? word.charCodeAt(1) : 0];
  return first * HEADS_PER_INITIAL + (first < 0x80 && second < 0x80 ? second : 0);
}

export const MOST_BYTES_PER_GAP = 5;

/** Stores ascending positions as the gaps between them, seven bits to a byte. Returns where it stopped. */
export function writeGaps(positions: Uint32Array, from: number, to: number, bytes: Uint8Array, start: number): number {
  let [at, previous] = [start, 0];
  for (let index = from; index < to; index++) {
    let gap = (positions[index] as number) - previous;
    previous += gap;
    for (; gap > 0x7f; gap >>>= 7) bytes[at++] = gap | 0x80;
    bytes[at++] = gap;
  }
  return at;
}

export function readGaps(bytes: Uint8Array, from: number, to: number, visit: (position: number) => void): void {
  for (let at = from, position = 0, scale = 1; at < to; at++) {
    const byte = bytes[at] as number;
    position += (byte & 0x7f) * scale;
    scale = byte > 0x7f ? scale * 0x80 : 1;
    if (scale === 1) visit(position);
  }
}
