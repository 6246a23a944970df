import { distance } from 'fastest-levenshtein';
import type { IndexView } from '../../cache/index-view';
import { TIERS } from '../../cache/indexes/words';
import type { Term } from '../../shared/matching';
import { isUnspaced, wordsOf } from '../../shared/words';

const SHORTEST_CORRECTED = 4;
const MOST_CORRECTED = 4;

/** How many passages hold each indexed word that starts like this one and is about as long. */
function neighboursOf(view: IndexView, word: string, slack: number): Map<string, number> {
  const counts = new Map<string, number>();
  const [first = ''] = word;
  for (const { shard } of view.slices) {
    for (const tier of Object.keys(TIERS)) {
      const found = shard.json<Record<string, number>>(
        `SELECT json_group_object(term, documents) FROM ${tier}_vocabulary
         WHERE term >= ?1 AND term < ?1 || char(1114111) AND col = '*' AND abs(length(term) - ?2) <= ?3`,
        [first, word.length, slack],
      );
      for (const [term, count] of Object.entries(found)) counts.set(term, (counts.get(term) ?? 0) + count);
    }
  }
  return counts;
}

function correct(view: IndexView, word: string): string | undefined {
  const slack = word.length < 5 ? 1 : 2;
  const neighbours = neighboursOf(view, word, slack);
  if (neighbours.has(word)) return undefined;
  const letters = (text: string): string => [...text].sort().join('');
  const [best] = [...neighbours]
    .map(([term, count]) => ({ term, count, edits: distance(word, term) }))
    .filter(({ edits }) => edits <= 2)
    // Two letters swapped are one slip, though they count as two edits.
    .map((near) => (letters(near.term) === letters(word) ? { ...near, edits: 1 } : near))
    .filter(({ edits }) => edits <= slack)
    .sort((a, b) => a.edits - b.edits || b.count - a.count);
  return best?.term;
}

/** The query with each word that history lacks replaced by the nearest that it has, if there is any. */
export function nearSpelling(view: IndexView, query: string, terms: Term[]): string | undefined {
  const words = new Set(
    terms.flatMap((term) => term.words).filter((word) => word.length >= SHORTEST_CORRECTED && !isUnspaced(word)),
  );
  if (words.size > MOST_CORRECTED) return undefined;
  let corrected = query;
  for (const { text, start, end } of wordsOf(query).reverse()) {
    const better = words.has(text) && correct(view, text);
    if (better) corrected = corrected.slice(0, start) + better + corrected.slice(end);
  }
  return corrected === query ? undefined : corrected;
}
