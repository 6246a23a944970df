import { buildShard } from '../cache/build-shard';
import type { Reader } from '../opencode/reader';
import { auditSessions } from './audit/audit-sessions';
import { scanSessions } from './search/scan';
import type { AsyncSupply, StatementJob, StatementOutcome } from './sql/scratch-database';
import { readRows } from './sql/session-rows';

/** Work that needs only a reader, so that any thread can do it. */
const TASKS = { buildShard, scanSessions, readRows, auditSessions };

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

export interface TaskRunner {
  /** An urgent task has a query waiting for it. An aborted one is dropped unless it has begun. */
  run<Name extends TaskName>(
    name: Name,
    input: TaskInput<Name>,
    options: { urgent: boolean; signal?: AbortSignal; isSlow?: boolean },
  ): Promise<TaskOutput<Name>>;
  /** Runs SQL on a thread of its own, which the signal ends. */
  runStatement(job: StatementJob, supply: AsyncSupply, signal: AbortSignal): Promise<StatementOutcome>;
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
