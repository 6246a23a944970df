import { distance } from 'fastest-levenshtein';
import type { IndexView } from '../../cache/index-view';
import { groupBy, sumOf } from '../../shared/collections';
import type { Term } from '../../shared/matching';
import { isUnspaced, wordsOf } from '../../shared/words';
import { isIndexed, passagesWith, wordsLike } from './vocabulary';

const SHORTEST_CORRECTED = 4;
const MOST_CORRECTED = 4;
/** Of equally near words, only this many are looked up to find the commonest. */
const MOST_COMPARED = 8;

/** Two letters swapped are one slip, though they count as two edits. */
function slipsBetween(word: string, other: string): number {
  const letters = (text: string): string => [...text].sort().join('');
  const edits = distance(word, other);
  return edits === 2 && letters(word) === letters(other) ? 1 : edits;
}

function correct(view: IndexView, word: string): string | undefined {
  const slack = word.length < 5 ? 1 : 2;
  const near = view.slices.flatMap(({ shard }) =>
    wordsLike(shard, word, slack).flatMap((other) => {
      const slips = slipsBetween(word, other);
      return slips <= slack ? { other, slips, shard } : [];
    }),
  );
  const fewest = near.reduce((least, { slips }) => Math.min(least, slips), slack);
  const nearest = groupBy(
    near.filter(({ slips }) => slips === fewest),
    ({ other }) => other,
  );
  const [best] = [...nearest]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_COMPARED)
    .map(([other, places]) => ({ other, count: sumOf(places, ({ shard }) => passagesWith(shard, other)) }))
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
  const unknown = words.filter(({ word, prefix }) => !view.slices.some(({ shard }) => isIndexed(shard, word, prefix)));
  let corrected = query;
  for (const { text, start, end } of wordsOf(query).reverse()) {
    const better = unknown.some(({ word }) => word === text) && correct(view, text);
    if (better) corrected = corrected.slice(0, start) + better + corrected.slice(end);
  }
  return corrected === query ? undefined : corrected;
}
