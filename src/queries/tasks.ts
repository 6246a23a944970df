import { buildShard } from '../cache/build-shard';
import type { Reader } from '../opencode/reader';
import { scanSessions } from './search/scan';

/** Work that needs only a reader, so that any thread can do it. */
const TASKS = { buildShard, scanSessions };

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

export interface TaskRunner {
  /** An urgent task has a query waiting for it. An aborted one is dropped unless it has begun. */
  run<Name extends TaskName>(
    name: Name,
    input: TaskInput<Name>,
    options: { urgent: boolean; signal?: AbortSignal },
  ): Promise<TaskOutput<Name>>;
}

export function runTask<Name extends TaskName>(
  name: Name,
  input: TaskInput<Name>,
  reader: Reader,
): Promise<TaskOutput<Name>> {
  return (TASKS[name] as (input: unknown, reader: Reader) => Promise<unknown>)(input, reader) as Promise<
    TaskOutput<Name>
  >;
}
