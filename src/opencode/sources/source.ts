import type { Depth, Entry } from '../layouts/entry';
import type { Message, Project, SkippedRow, StoredSession } from '../model';

export interface SourceContents {
  sessions: StoredSession[];
  projects: Project[];
  skipped: SkippedRow[];
}

/** One file or folder of history. Lists come back in the order that they were asked in. */
export interface Source {
  /** Cheap, and differs whenever the contents may have. */
  state(): Promise<string>;
  list(): Promise<SourceContents>;
  /** For each session, a value that differs whenever its messages do. */
  markers(copies: StoredSession[]): Promise<string[]>;
  entries(copies: StoredSession[]): Promise<Entry[][]>;
  load(entries: Entry[], depth: Depth): Promise<Message[]>;
}
