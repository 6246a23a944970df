// How a query differs when an agent asks it.
import type { ToolName } from '../queries/catalogue';

export interface Offer {
  /** The lists in its answer that `offset` pages through. */
  pages?: string[];
  /** The order of its list depends on the limit, so there is no `offset`. */
  isRanked?: boolean;
  /** In place of the query's own. */
  defaults?: Record<string, unknown>;
  /** It covers every project unless one is named. */
  spansProjects?: boolean;
}

/** `contents`, `text` and `prices` would let an agent read files through us. The rest serve only other fronts. */
export const WITHHELD_INPUTS = ['contents', 'text', 'prices', 'near', 'partial'];

/** A stream cannot be cut to size afterwards, since its cursor would then skip events. */
export const MOST_STREAMED_EVENTS = 50;

/** Many clients give up on a call after a minute. */
const STREAM: Offer = { defaults: { timeout: 30, limit: MOST_STREAMED_EVENTS } };

export const OFFERS: Record<ToolName, Offer> = {
  'list-sessions': { pages: ['sessions'], defaults: { changes: true } },
  'session-get': { pages: ['conversation'] },
  'session-synopsis': {},
  'session-story': { pages: ['turns'] },
  'session-activity': { pages: ['events'], defaults: { limit: 50 } },
  'tool-journey': { pages: ['calls'], defaults: { limit: 50 } },
  'session-transcript': { pages: ['messages'], defaults: { limit: 20 } },
  'session-sentences': { pages: ['turns'] },
  'session-plans': { pages: ['plans'] },
  'session-errors': { pages: ['errors'], defaults: { limit: 50 } },
  'session-patterns': { pages: ['patterns'] },
  search: { pages: ['hits'], isRanked: true },
  'agent-search': { pages: ['sessions'], isRanked: true },
  grep: { pages: ['hits'] },
  'file-history': { pages: ['edited', 'changed', 'read'] },
  blame: { pages: ['lines'] },
  'file-impact': { pages: ['files'] },
  'recent-files': { pages: ['files'] },
  'token-usage': { pages: ['groups'], defaults: { limit: 50 } },
  'daily-token-usage': { pages: ['days'] },
  productivity: { pages: ['busiest'] },
  'project-context': { pages: ['sessions'] },
  'project-pulse': { pages: ['projects'], spansProjects: true },
  'subscribe-session': STREAM,
  'subscribe-tokens': STREAM,
};
