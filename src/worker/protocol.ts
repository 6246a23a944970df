import type { Progress } from '../queries/context';
import type { LensOptions } from '../queries/lens';
import type { TaskName } from '../queries/tasks';

/** One script serves both: a thread that answers queries, and the threads that it gives long tasks to. */
export type Role = 'queries' | 'tasks';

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
