// Which passages of one tier of one shard have a query's words.
import { FLAG_MARK } from '../../cache/words/format';
import type { Counts, Postings } from '../../cache/words/postings';
import type { Term } from '../../shared/matching';
import type { Reading } from './reading';

/** Fewer terms than a pasted text has only let more through to the check against the source. */
const MOST_TERMS = 32;

export interface Matches {
  passages: number[];
  /** For each term that ranks. */
  counts: Counts[];
}

function wantedTerms({ required, flags }: Reading): Term[] {
  const asFlags = flags.map(({ flag }) => ({ words: [FLAG_MARK + flag], prefix: false }));
  return [...asFlags, ...required]
    .slice(0, MOST_TERMS)
    .map(({ words, prefix }) => ({ words: words.slice(0, MOST_TERMS), prefix: prefix && words.length <= MOST_TERMS }));
}

export function matchesIn(postings: Postings, reading: Reading): Matches {
  let passages: number[] | undefined;
  const counts: Counts[] = [];
  for (const term of wantedTerms(reading)) {
    const found = postings.matching(term);
    passages = passages?.filter((passage) => found.has(passage)) ?? [...found.keys()];
    if (passages.length === 0) return { passages, counts };
    counts.push(found);
    // Counting the whole word as well ranks it above its completions.
    if (term.prefix && term.words.length === 1) counts.push(postings.matching({ ...term, prefix: false }));
  }
  const unwanted = reading.excluded.slice(0, MOST_TERMS).map((term) => postings.matching(term));
  passages ??= [...Array(postings.passages).keys()];
  return { passages: passages.filter((passage) => !unwanted.some((found) => found.has(passage))), counts };
}
