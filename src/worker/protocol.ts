import type { MessagePort } from 'node:worker_threads';
import type { Progress } from '../queries/context';
import type { LensOptions } from '../queries/lens';
import type { StatementJob, StatementOutcome } from '../queries/sql/scratch-database';
import type { TaskName } from '../queries/tasks';

/** How a thread that runs SQL gets its rows without returning to its event loop. */
export interface RowLine {
  port: MessagePort;
  /** Shared memory, set to 1 once the rows are in the port. */
  isAnswered: Int32Array;
}

/** One script serves all: a thread that answers queries, those that it gives long tasks to, and those that run SQL. */
export type Role = 'queries' | 'tasks' | RowLine;

export interface StatementThread {
  run(job: StatementJob): StatementOutcome;
}

export interface QueryThread {
  ask(call: number, history: LensOptions, name: string, question: unknown): Promise<unknown>;
  cancel(call: number): void;
  /** Frees what the thread holds for a history. */
  forget(history: LensOptions): void;
}

export interface QueryListener {
  progress(call: number, progress: Progress): void;
}

export interface TaskThread {
  run(name: TaskName, input: never): Promise<unknown>;
}
