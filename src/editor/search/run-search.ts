import type { Progress } from '../../queries/context';
import type { Hit } from '../../queries/search/hits';
import type { SessionLink } from '../../shared/links';
import { exactPattern, type Pattern } from '../../shared/matching';
import type { History } from '../history';
import type { SavedSearch } from '../stored/store-file';

export type Search = SavedSearch;

export interface Found {
  hits: Hit[];
  /** Absent for a regular expression, which could run away in a page. */
  pattern?: Pattern;
  suggestion?: string;
  /** How far a scan or the first index has got, until it is done. */
  progress?: { done: number; total: number };
  isIndexingMeaning?: boolean;
  warnings: string[];
}

export interface SearchOptions {
  limit: number;
  perSession?: number;
  /** Answers from what is indexed so far. */
  partial?: boolean;
  signal: AbortSignal;
  /** What has been found so far, when the answer is slow. */
  onFound(found: Found): void;
}

export async function runSearch(history: History, { query, mode }: Search, options: SearchOptions): Promise<Found> {
  const { limit, perSession, partial, signal } = options;
  const hits: Hit[] = [];
  const pattern = mode === 'exact' ? exactPattern(query, 'i') : undefined;
  const onProgress = ({ activity, done, total, hits: more = [] }: Progress): void => {
    if (partial && activity === 'indexing') return;
    hits.push(...more);
    options.onFound({ hits, pattern, progress: total > 0 ? { done, total } : undefined, warnings: [] });
  };
  if (mode !== 'words') {
    return {
      ...(await history.ask('grep', { pattern: query, fixed: mode === 'exact', limit }, { signal, onProgress })),
      pattern,
    };
  }
  const question = { query, limit, perSession, partial, near: history.folders };
  const { terms, searched, total, ...rest } = await history.ask('search', question, { signal, onProgress });
  return { ...rest, pattern: { terms }, progress: searched < total ? { done: searched, total } : undefined };
}

/** Where a hit is, and what to highlight there. */
export function linkTo(
  { sessionId, messageId, part, snippet, highlights, similarity }: Hit,
  pattern: Pattern | undefined,
): SessionLink {
  if (similarity !== undefined) return { sessionId, messageId, part };
  const matched = highlights.map(([start, end]) =>
    exactPattern(snippet.slice(start, end), '').source.replaceAll(' ', '\\s+'),
  );
  return { sessionId, messageId, part, pattern: pattern ?? { source: matched.join('|'), flags: '' } };
}

export function describeHit({ tool, kind, similarity }: Hit): string {
  return `${tool ?? kind}${similarity === undefined ? '' : ' · by meaning'}`;
}

export function iconOf({ failed, kind, similarity }: Hit): string {
  return failed ? 'error' : similarity === undefined ? HIT_ICONS[kind] : MEANING_ICON;
}

export const MEANING_ICON = 'compass';

export const HIT_ICONS: Record<Hit['kind'], string> = {
  title: 'comment-discussion',
  prompt: 'account',
  reply: 'sparkle',
  reasoning: 'lightbulb',
  error: 'error',
  tool: 'tools',
  injected: 'info',
};
