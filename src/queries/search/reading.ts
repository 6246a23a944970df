import { joinRanges, Matcher, type Range, type Term, termOf } from '../../shared/matching';
import type { ParsedQuery } from './syntax';

const MATCHES_FOR_A_SNIPPET = 200;

/** One way to read a query: what a passage must and must not contain. */
export interface Reading {
  required: Term[];
  excluded: Term[];
  flags: ParsedQuery['flags'];
}

/** Where a text matches, or undefined if it does not. The index only narrows the field; this decides. */
export function matchIn(text: string, { required, excluded, flags }: Reading): Range[] | undefined {
  if (!flags.every(({ written }) => text.toLowerCase().includes(written))) return undefined;
  const matcher = new Matcher(text);
  const ranges: Range[] = [];
  for (const term of required) {
    const found = matcher.find(term, MATCHES_FOR_A_SNIPPET);
    if (found.length === 0) return undefined;
    ranges.push(...found.slice(0, MATCHES_FOR_A_SNIPPET));
  }
  return excluded.some((term) => matcher.find(term, 1).length > 0) ? undefined : joinRanges(ranges);
}

/** Text that has a `-word` as written comes first, then text without the word. */
export function readingsOf({ required, excluded, flags }: ParsedQuery, files: string[]): Reading[] {
  // With no words, `file:` lists the calls that name the file.
  const words =
    required.length > 0 || files.length !== 1 ? required : files.flatMap((file) => termOf(file, true) ?? []);
  const asCommand = { required: [...required, ...excluded], excluded: [], flags };
  return [...(flags.length > 0 ? [asCommand] : []), { required: words, excluded, flags: [] }];
}
