/** What happened in a session, in terms that belong to neither layout. Times are epoch milliseconds. */
export interface Session {
  id: string;
  project: Project;
  parentId?: string;
  /** The source, and the last of its messages that was copied. */
  forkedFrom?: { sessionId: string; messageId: string };
  title: string;
  slug: string;
  agent: string;
  model: Model;
  createdAt: number;
  updatedAt: number;
  archivedAt?: number;
  turns: Turn[];
}

export interface Project {
  id: string;
  directory: string;
}

export interface Model {
  providerId: string;
  id: string;
  /** USD per million input tokens; 0 for subscriptions and local models. */
  price: number;
  /** GPT-like models get the patch tool instead of edit and write. */
  usesPatches: boolean;
}

/** A prompt, and the requests that answered it. */
export interface Turn {
  id: string;
  createdAt: number;
  prompt: string;
  steps: Step[];
  /** Copied from the session that this one was forked from. */
  inherited: boolean;
}

/** One model request. */
export interface Step {
  id: string;
  createdAt: number;
  completedAt: number;
  reasoning?: string;
  reply?: string;
  calls: Call[];
  snapshots: { start: string; end: string };
  /** Absent when the user interrupted the request. */
  usage?: Usage;
}

export interface Usage {
  cost: number;
  input: number;
  output: number;
  reasoning: number;
  cacheRead: number;
  cacheWrite: number;
}

/** Files are relative to the project's directory. */
export type Action =
  | { kind: 'command'; command: string; output: string; exit: number }
  | { kind: 'read'; file: string; lines: string[] }
  | { kind: 'edit'; change: Change }
  | { kind: 'failed-edit'; file: string; oldText: string; newText: string }
  | { kind: 'patch'; changes: Change[] }
  | { kind: 'write'; change: Change }
  | { kind: 'subagent'; sessionId: string; description: string; prompt: string; result: string }
  | { kind: 'same-in-both-layouts'; tool: string; input: object; output: string; metadata: object };

export type Call = Action & { id: string };

/** One hunk in one file. */
export interface Change {
  file: string;
  isNewFile: boolean;
  /** Of `linesAbove`, from 1. */
  firstLine: number;
  linesAbove: string[];
  removed: string[];
  added: string[];
  linesBelow: string[];
}

export function changesOf({ calls }: Step): Change[] {
  return calls.flatMap((call) => ('change' in call ? [call.change] : 'changes' in call ? call.changes : []));
}

export function changedFiles(step: Step): string[] {
  return [...new Set(changesOf(step).map(({ file }) => file))];
}

export function messageCount(turns: Turn[]): number {
  return turns.reduce((count, { steps }) => count + 1 + steps.length, 0);
}

export function ownTurns({ turns }: Session): Turn[] {
  return turns.filter(({ inherited }) => !inherited);
}
