import { availableParallelism } from 'node:os';
import { Reader } from '../opencode/reader';
import { runTask, type TaskInput, type TaskName, type TaskOutput, type TaskRunner } from '../queries/tasks';
import type { TaskThread } from './protocol';
import { StatementRunner } from './statement-runner';
import { Thread } from './thread';

const MAX_THREADS = 4;
/** WebAssembly memory never shrinks, so an idle thread is ended. */
const IDLE_MS = 3000;

interface Waiting {
  urgent: boolean;
  start(runner: TaskThread): Promise<void>;
}

export interface PoolOptions {
  /** The worker script. Without one, every task runs on this thread. */
  script?: string | URL;
  /** This thread has nothing else to do, so it works too, which spares a small job the start of another. */
  includeOwnThread?: boolean;
}

/** Runs long tasks on as many cores as there are, urgent ones first. */
export class TaskPool implements TaskRunner {
  readonly #script: string | URL | undefined;
  readonly #maxThreads: number;
  readonly #threads = new Set<Thread<TaskThread>>();
  readonly #idle: Thread<TaskThread>[] = [];
  readonly #queue: Waiting[] = [];
  readonly #statements: StatementRunner;
  /** Slow tasks hold a thread for many seconds, so they get threads of their own and no query waits behind them. */
  readonly #slowOptions: PoolOptions;
  #slowPool: TaskPool | undefined;
  #ownThread: TaskThread | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor({ script, includeOwnThread = !script }: PoolOptions = {}) {
    this.#script = script;
    this.#statements = new StatementRunner(script);
    this.#slowOptions = { script, includeOwnThread };
    this.#maxThreads = script ? Math.min(availableParallelism(), MAX_THREADS) - Number(includeOwnThread) : 0;
    const reader = new Reader();
    if (includeOwnThread) this.#ownThread = { run: (name, input) => runTask(name, input, reader) };
  }

  run<Name extends TaskName>(
    name: Name,
    input: TaskInput<Name>,
    { urgent, signal, isSlow }: Parameters<TaskRunner['run']>[2],
  ): Promise<TaskOutput<Name>> {
    if (isSlow) return (this.#slowPool ??= new TaskPool(this.#slowOptions)).run(name, input, { urgent, signal });
    return new Promise((resolve, reject) => {
      const start = async (runner: TaskThread): Promise<TaskOutput<Name>> => {
        signal?.throwIfAborted();
        return (await runner.run(name, input as never)) as TaskOutput<Name>;
      };
      this.#queue.push({ urgent, start: (runner) => start(runner).then(resolve, reject) });
      this.#dispatch();
    });
  }

  readonly runStatement: TaskRunner['runStatement'] = (...given) => this.#statements.run(...given);

  close(): void {
    this.#statements.close();
    this.#slowPool?.close();
    this.#queue.length = 0;
    clearTimeout(this.#idleTimer);
    for (const thread of this.#threads) thread.end();
  }

  #dispatch(): void {
    for (let runner; this.#queue.length > 0 && (runner = this.#takeRunner());) {
      const [next] = this.#queue.splice(
        Math.max(
          0,
          this.#queue.findIndex(({ urgent }) => urgent),
        ),
        1,
      ) as [Waiting];
      const [calls, release] = runner;
      void next.start(calls).then(() => {
        release();
        this.#dispatch();
      });
    }
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.#endIdleThreads(), IDLE_MS).unref();
  }

  #takeRunner(): [TaskThread, release: () => unknown] | undefined {
    const own = this.#ownThread;
    if (own) {
      this.#ownThread = undefined;
      return [own, () => (this.#ownThread = own)];
    }
    while (this.#idle.at(-1)?.hasEnded) this.#threads.delete(this.#idle.pop() as Thread<TaskThread>);
    const canStart = this.#script && this.#threads.size < this.#maxThreads;
    const thread = this.#idle.pop() ?? (canStart ? new Thread<TaskThread>(this.#script, 'tasks', {}) : undefined);
    if (!thread) return undefined;
    this.#threads.add(thread);
    return [thread.remote, () => (thread.hasEnded ? this.#threads.delete(thread) : this.#idle.push(thread))];
  }

  #endIdleThreads(): void {
    for (const thread of this.#idle.splice(0)) {
      this.#threads.delete(thread);
      thread.end();
    }
  }
}
