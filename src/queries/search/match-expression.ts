// Queries in FTS4's own syntax. Words hold only letters and digits, so nothing in them needs escaping.
import { FLAG_MARK } from '../../cache/indexes/tokenizer';
import type { Term } from '../../shared/matching';
import type { Reading } from './reading';

/** FTS4 refuses thousands of terms. Fewer only let more through to the check against the source. */
const MOST_TERMS = 32;
/** Thousands of words start with so few letters, and FTS4 merges all their lists. */
const BROAD_PREFIX = /^[a-z0-9]{1,2}$/;
const FEW_PASSAGES = { forBroadPrefix: 24, forPhrase: 4 };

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

/** The query without its unfinished last word. Where `few` passages or fewer match, reading them is the quicker way. */
export interface Shortcut {
  match: string;
  few: number;
}

export function shortcutFor({ required, ...rest }: Reading): Shortcut | undefined {
  const { words = [], prefix } = required.at(-1) ?? {};
  const isBroad = BROAD_PREFIX.test(words.at(-1) ?? '');
  // A separate word stays in, because ranking needs it.
  if (!prefix || (!isBroad && words.length === 1)) return undefined;
  const shortened = words.length > 1 ? [{ words: words.slice(0, -1), prefix: false }] : [];
  const match = matchExpression({ ...rest, required: [...required.slice(0, -1), ...shortened] });
  return match ? { match, few: isBroad ? FEW_PASSAGES.forBroadPrefix : FEW_PASSAGES.forPhrase } : undefined;
}
