import { distance } from 'fastest-levenshtein';
import type { IndexView } from '../../cache/index-view';
import { TIER_NAMES } from '../../cache/indexes/words';
import { Postings } from '../../cache/words/postings';
import { distinct, groupBy, sumOf } from '../../shared/collections';
import type { Term } from '../../shared/matching';
import { isUnspaced, wordsOf } from '../../shared/words';

const SHORTEST_CORRECTED = 4;
const MOST_CORRECTED = 4;
/** Of equally near words, only this many are looked up to find the commonest. */
const MOST_COMPARED = 8;

/** People recall `retries` or `caching` where `retry` or `cache` was written. */
const ENDINGS: [RegExp, string][] = [
  [/ie[sd]$/, 'y'],
  [/(ed|ing)$/, 'e'],
  [/s$/, ''],
  [/(es|ed|ing)$/, ''],
];

/** Two letters swapped are one slip, though they count as two edits. */
function slipsBetween(word: string, other: string): number {
  const letters = (text: string): string => [...text].sort().join('');
  const edits = distance(word, other);
  return edits === 2 && letters(word) === letters(other) ? 1 : edits;
}

/** At least the words that start with the same letter as `word`, and are up to two edits from it. */
function wordsLike(postings: Postings, word: string): string[] {
  const [initial = '', ...rest] = word;
  // Two edits leave one of three parts untouched.
  const parts = [0, 1, 2].map((third) =>
    rest.slice((third * rest.length) / 3, ((third + 1) * rest.length) / 3).join(''),
  );
  const words: string[] = [];
  for (const list of postings.listsFrom(initial)) {
    for (const part of parts.filter(Boolean)) {
      for (let at = list.indexOf(part); at >= 0; at = list.indexOf(part, at))
        words.push(list.slice(list.lastIndexOf(' ', at) + 1, (at = list.indexOf(' ', at))));
    }
  }
  return words;
}

function isIndexed(indexes: Postings[], word: string, prefix: boolean): boolean {
  return indexes.some((postings) => postings.has(word, prefix));
}

function correct(indexes: Postings[], word: string): string | undefined {
  const stem = ENDINGS.map(([ending, plain]) => word.replace(ending, plain)).find(
    (own) => own !== word && own.length >= SHORTEST_CORRECTED && isIndexed(indexes, own, false),
  );
  if (stem) return stem;
  const slack = word.length < 5 ? 1 : 2;
  const near = indexes.flatMap((postings) =>
    distinct(wordsLike(postings, word).filter(({ length }) => Math.abs(length - word.length) <= slack)).flatMap(
      (other) => {
        const slips = slipsBetween(word, other);
        return slips <= slack ? { other, slips, postings } : [];
      },
    ),
  );
  const fewest = near.reduce((least, { slips }) => Math.min(least, slips), slack);
  const nearest = groupBy(
    near.filter(({ slips }) => slips === fewest),
    ({ other }) => other,
  );
  const [best] = [...nearest]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_COMPARED)
    .map(([other, places]) => ({
      other,
      count: sumOf(places, ({ postings }) => postings.matching({ words: [other], prefix: false }).size),
    }))
    .sort((a, b) => b.count - a.count);
  return best?.other;
}

/** The query with each word that history lacks replaced by the nearest that it has, if there is any. */
export function nearSpelling(view: IndexView, query: string, terms: Term[]): string | undefined {
  const words = terms
    .flatMap(({ words, prefix }) =>
      words.map((word, index) => ({ word, prefix: prefix && index === words.length - 1 })),
    )
    .filter(({ word }) => word.length >= SHORTEST_CORRECTED && !isUnspaced(word));
  if (words.length > MOST_CORRECTED) return undefined;
  const indexes = view.slices.flatMap(({ shard }) => TIER_NAMES.map((tier) => Postings.of(shard, tier)));
  const unknown = words.filter(({ word, prefix }) => !isIndexed(indexes, word, prefix));
  let corrected = query;
  for (const { text, start, end } of wordsOf(query).reverse()) {
    const better = unknown.some(({ word }) => word === text) && correct(indexes, text);
    if (better) corrected = corrected.slice(0, start) + better + corrected.slice(end);
  }
  return corrected === query ? undefined : corrected;
}
