// What the server and its engine, which is another process, say to each other.
import type { ToolName } from '../queries/catalogue';
import type { LensOptions } from '../queries/lens';

export interface EngineSettings {
  history: LensOptions;
  /** What listings and searches cover unless a call says otherwise. */
  project: string;
}

/** Masked and bounded, ready to send. */
export type Reply = { answer: Record<string, unknown>; scope?: string } | { failure: string };

export interface EngineCalls {
  answer(call: number, name: ToolName, question: Record<string, unknown>): Promise<Reply>;
  cancel(call: number): void;
  /** Saves what the next engine would otherwise work out again. */
  settle(): Promise<void>;
}

export interface EngineListener {
  progress(call: number, message: string): void;
}
