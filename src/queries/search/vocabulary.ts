// Questions about the distinct words of one shard of the words index.
import { LONG_WORD, TIERS } from '../../cache/indexes/words';
import type { Shard } from '../../cache/shard';
import { distinct, sumOf } from '../../shared/collections';
import type { SqlValue } from '../../sqlite/connection';

const SPACE = 0x20;

/** Lists of words in UTF-8, with a space on both sides of each. */
function listsOf(shard: Shard, condition: string, parameters: SqlValue[]): Buffer[] {
  return shard
    .rows<[Uint8Array]>(`SELECT words FROM vocabulary WHERE ${condition}`, parameters)
    .map(([bytes]) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
}

/** The lists of the words that start like `word`, and are from `shortest` to `longest` characters longer. */
function listsLike(shard: Shard, word: string, shortest: number, longest: number): Buffer[] {
  const [initial = '', ...rest] = word;
  const lengths = [shortest, longest].map((extra) => Math.min(1 + rest.length + extra, LONG_WORD));
  return listsOf(shard, 'initial = ? AND length BETWEEN ? AND ?', [initial, ...lengths]);
}

export function allWordsOf(shard: Shard): Buffer[] {
  return listsOf(shard, 'true', []);
}

/** The words that hold a fragment, which may end in a space. Undefined if there are more than `most`. */
export function wordsHolding(lists: Buffer[], fragment: string, most: number): string[] | undefined {
  const words: string[] = [];
  const bytes = Buffer.from(fragment);
  for (const list of lists) {
    for (let at = list.indexOf(bytes); at >= 0; at = list.indexOf(bytes, at)) {
      const start = list.lastIndexOf(SPACE, at) + 1;
      at = list.indexOf(SPACE, at);
      if (words.push(list.toString('utf8', start, at)) > most) return undefined;
    }
  }
  return words;
}

/** At least the words that start with the same letter as `word`, are up to two edits from it and within `slack` in length. */
export function wordsLike(shard: Shard, word: string, slack: number): string[] {
  const lists = listsLike(shard, word, -slack, slack);
  const [, ...rest] = word;
  // Two edits leave one of three parts untouched.
  const parts = [0, 1, 2].map((third) => rest.slice((third * rest.length) / 3, ((third + 1) * rest.length) / 3));
  return distinct(parts.flatMap((part) => (part.length > 0 && wordsHolding(lists, part.join(''), Infinity)) || []));
}

export function isIndexed(shard: Shard, word: string, prefix: boolean): boolean {
  return listsLike(shard, word, 0, prefix ? LONG_WORD : 0).some((list) =>
    list.includes(` ${word}${prefix ? '' : ' '}`),
  );
}

export function passagesWith(shard: Shard, word: string): number {
  return sumOf(
    Object.keys(TIERS).flatMap((tier) =>
      shard.rows<[number]>(`SELECT documents FROM ${tier}_vocabulary WHERE term = ? AND col = '*'`, [word]),
    ),
    ([documents]) => documents,
  );
}
