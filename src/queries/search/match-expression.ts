// Queries in FTS4's own syntax. Words hold only letters and digits, so nothing in them needs escaping.
import { FLAG_MARK } from '../../cache/indexes/words';
import type { Term } from '../../shared/matching';
import type { Reading } from './reading';

/** FTS4 refuses thousands of terms. Fewer only let more through to the check against the source. */
const MOST_TERMS = 32;
/** Thousands of words start with so few letters, and FTS4 merges all their lists. */
const BROAD_PREFIX = /^[a-z0-9]{1,2}$/;

export function phrase(words: string[], prefix: boolean = false): string {
  return `"${words.slice(0, MOST_TERMS).join(' ')}${prefix ? '*' : ''}"`;
}

function wantedTerm({ words, prefix }: Term): string {
  // Matching the whole word as well ranks it above its completions.
  return prefix && words.length === 1 ? `(${phrase(words, true)} OR ${phrase(words)})` : phrase(words, prefix);
}

/** Empty when the reading requires nothing. */
export function matchExpression({ required, excluded, flags }: Reading): string {
  const wanted = [...flags.map(({ flag }) => phrase([FLAG_MARK + flag])), ...required.map(wantedTerm)]
    .slice(0, MOST_TERMS)
    .join(' ');
  // An excluded phrase is left to the check against the source, since the pieces of identifiers can form one by chance.
  const unwanted = excluded
    .filter(({ words }) => words.length === 1)
    .slice(0, MOST_TERMS)
    .map(({ words, prefix }) => phrase(words, prefix));
  return wanted && unwanted.length > 0 ? `(${wanted}) NOT (${unwanted.join(' OR ')})` : wanted;
}

/** The same without a last word that has only just been begun. Empty if there is none, or nothing else. */
export function withoutBroadPrefix({ required, ...rest }: Reading): string {
  const last = required.at(-1);
  if (!last?.prefix || !BROAD_PREFIX.test(last.words.at(-1) ?? '')) return '';
  const shortened = last.words.length > 1 ? [{ words: last.words.slice(0, -1), prefix: false }] : [];
  return matchExpression({ ...rest, required: [...required.slice(0, -1), ...shortened] });
}
