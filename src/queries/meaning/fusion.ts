import { openingOf } from '../../cache/meaning/gist';
import { distinct } from '../../shared/collections';
import { wordsOf } from '../../shared/words';
import type { Hit } from '../search/hits';
import { keyOf, Results } from '../search/results';
import type { HitWithText } from './embedded';

/** What holding all of the query's words adds to a similarity. Chosen with test/bench/search-recall.ts. */
const SHARED_WORDS_WEIGHT = 0.3;
/** However many hits words find, this much of the list is kept for meaning. */
const MEANING_SHARE = 0.2;

export function rankWithWords(found: HitWithText[], words: string[]): Hit[] {
  const wanted = distinct(words);
  const scored = found.map(({ hit, text }) => {
    const held = new Set(wordsOf(openingOf(text)).map((word) => word.text));
    const share = wanted.filter((word) => held.has(word)).length / wanted.length;
    return { hit, score: (hit.similarity ?? 0) + SHARED_WORDS_WEIGHT * share };
  });
  return scored.sort((a, b) => b.score - a.score).map(({ hit }) => hit);
}

/** Word hits hold every term as it was typed, so they come first. */
export function fuse(byWords: Hit[], byMeaning: Hit[], limit: number, perSession: number): Hit[] {
  const exact = new Set(byWords.map(keyOf));
  const leading = byWords.slice(0, Math.ceil(limit * (1 - MEANING_SHARE)) || undefined);
  const results = new Results(limit, perSession);
  for (const hit of [...leading, ...byMeaning.filter((own) => !exact.has(keyOf(own))), ...byWords]) results.add(hit);
  return results.hits.toSorted((a, b) => Number('similarity' in a) - Number('similarity' in b));
}
