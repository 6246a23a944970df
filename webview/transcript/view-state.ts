import type { SessionLink } from '../../src/shared/links';
import type { Pattern } from '../../src/shared/matching';

export type Filter = 'all' | 'prompts' | 'tools' | 'edits' | 'errors';

/** The message at the top of the window, and how many pixels of it have scrolled past. */
export interface Position {
  messageId: string;
  offset: number;
}

export interface Place {
  messageId: string;
  part?: number;
  pattern?: Pattern;
}

export interface SavedState {
  link: SessionLink;
  isPreview: boolean;
  filter: Filter;
  position: Position;
  /** Parts that the user opened or closed. */
  folds: [key: string, isOpen: boolean][];
  showsOutline: boolean;
}

/** What every piece of one session's transcript needs to know. */
export interface Scope {
  sessionId: string;
  directory: string;
  /** Its prompts were written by the agent that started it. */
  isSubagent?: boolean;
  filter: Filter;
  /** Outlives the elements, which are dropped as they scroll far away. */
  folds: Map<string, boolean>;
}
