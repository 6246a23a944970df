// What the editor and its pages say to each other, apart from queries.
import type { EditLink, SessionLink } from './links';

export type Liveness = 'running' | 'recently active';
export type SessionAction = 'resume' | 'copyContext' | 'export' | 'showChanges' | 'showSessionCost';

export interface PageHost {
  /** Each page may ask only the queries that its panel names. */
  ask(name: string, question: unknown): Promise<unknown>;
}

export interface Page {
  historyChanged(): void;
  /** How far the index that a question waits for has got. */
  indexing(done: number, total: number): void;
}

/** What the editor knows of a transcript, and history does not. */
export interface TranscriptStatus {
  isPreview: boolean;
  liveness?: Liveness;
  tags: string[];
  note?: string;
}

export interface TranscriptHost {
  /** `isNew` unless the page is only being rebuilt, when its saved place wins. */
  start(): { link: SessionLink; isNew: boolean; status: TranscriptStatus };
  setTitle(title: string): void;
  keepOpen(): void;
  act(action: SessionAction): void;
  openSession(link: SessionLink): void;
  openFile(sessionId: string, path: string): void;
  openFullOutput(sessionId: string, path: string): void;
  openDiff(edit: EditLink): void;
  copy(text: string): void;
  copyLink(link: SessionLink): void;
}

export interface TranscriptPage {
  show(link: SessionLink): void;
  setStatus(status: TranscriptStatus): void;
}

/** With no session, the overview. */
export interface CostTarget {
  sessionId?: string;
}

export interface CostHost {
  /** Undefined when the page is only being rebuilt. */
  start(): CostTarget | undefined;
  openSession(link: SessionLink): void;
  export(filters: object): void;
  editPrices(): void;
}

export interface CostPage {
  show(target: CostTarget): void;
}
