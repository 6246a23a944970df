// What people type or paste into the search box. No text is a syntax error.
import { type Term, termOf } from '../../shared/matching';

export const FILTER_NAMES = ['project', 'role', 'tool', 'file', 'model', 'agent', 'after', 'before', 'is'] as const;
export type FilterName = (typeof FILTER_NAMES)[number];

export interface ParsedQuery {
  required: Term[];
  excluded: Term[];
  /** Repeating a filter allows any of its values. */
  filters: Partial<Record<FilterName, string[]>>;
  /** Each `-word` with the word before it, since `rm -rf` may be a pasted command rather than an exclusion. */
  flags: { flag: string; written: string }[];
}

const QUOTED = '["“„][^"“”]*(?:["“”]|$)';
const PIECE = new RegExp(`(-?)(?:(${FILTER_NAMES.join('|')}):(?!//)(?=\\S))?(${QUOTED}|\\S+)`, 'giu');

export function parseQuery(text: string): ParsedQuery {
  const query: ParsedQuery = { required: [], excluded: [], filters: {}, flags: [] };
  let previous = '';
  let unclosed: string | undefined;
  for (const match of text.matchAll(PIECE)) {
    const [written, minus, name, value = ''] = match;
    const isQuoted = /^["“„]/.test(value);
    const content = isQuoted ? value.replace(/^["“„]|["“”]$/g, '') : value;
    const isApart = match.index === 0 || /\s/.test(text[match.index - 1] ?? '');

    if (name && !minus && isApart) {
      if (content.trim()) (query.filters[name.toLowerCase() as FilterName] ??= []).push(content.trim());
    } else if (minus && isApart && !name && (isQuoted || /^\p{L}/u.test(value))) {
      const term = termOf(content, false);
      if (term) query.excluded.push(term);
      const flag = /^[a-z][a-z0-9]*/i.exec(value)?.[0];
      if (flag && previous)
        query.flags.push({ flag: flag.toLowerCase(), written: `${previous} ${written}`.toLowerCase() });
    } else {
      const term = termOf(written, written.endsWith('*'));
      if (term) query.required.push(term);
      unclosed = /[\p{L}\p{N}\p{M}]$/u.test(written) && term ? written : undefined;
    }
    previous = written;
  }
  // The last word may still be being typed. Filters after it do not close it, so that adding one only narrows.
  if (unclosed) query.required.splice(-1, 1, termOf(unclosed, true) as Term);
  return query;
}
