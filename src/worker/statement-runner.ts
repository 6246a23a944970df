import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { MEMORY_CAP_MB } from '../queries/sql/limits';
import type { AsyncSupply, StatementJob, StatementOutcome, Supply } from '../queries/sql/scratch-database';
import type { StatementThread } from './protocol';
import { Thread } from './thread';

/** Starting a thread costs more than a lookup, so one is kept for the next statement. */
const IDLE_MS = 5 * 60_000;
/** WebAssembly memory never shrinks, and a statement that ran this long may have taken much. */
const HEAVY_MS = 500;

interface Started {
  thread: Thread<StatementThread>;
  port: MessagePort;
  isAnswered: Int32Array;
}

/** Runs each statement on a disposable thread, since only ending its thread stops one. */
export class StatementRunner {
  readonly #script: string | URL | undefined;
  #spare: Started | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(script: string | URL | undefined) {
    this.#script = script;
  }

  async run(job: StatementJob, supply: AsyncSupply, signal: AbortSignal): Promise<StatementOutcome> {
    signal.throwIfAborted();
    const started = this.#spare ?? this.#start();
    this.#spare = undefined;
    const { thread, port, isAnswered } = started;
    let isReusable = false;
    try {
      const outcome = await new Promise<StatementOutcome>((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason as Error));
        const answer = async (wanted: Parameters<Supply>): Promise<void> => {
          port.postMessage(await supply(...wanted));
          Atomics.store(isAnswered, 0, 1);
          Atomics.notify(isAnswered, 0);
        };
        port.on('message', (wanted: Parameters<Supply>) => void answer(wanted).catch(reject));
        thread.remote.run(job).then(resolve, reject);
      });
      isReusable = !('refusal' in outcome) && outcome.milliseconds < HEAVY_MS;
      return outcome;
    } finally {
      port.removeAllListeners('message');
      if (isReusable) this.#keep(started);
      else thread.end();
    }
  }

  close(): void {
    clearTimeout(this.#idleTimer);
    this.#spare?.thread.end();
    this.#spare = undefined;
  }

  #keep(started: Started): void {
    this.close();
    this.#spare = started;
    this.#idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
  }

  #start(): Started {
    if (!this.#script) throw new Error('SQL needs the worker script.');
    const { port1, port2 } = new MessageChannel();
    const isAnswered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const resourceLimits = { maxOldGenerationSizeMb: MEMORY_CAP_MB, maxYoungGenerationSizeMb: 8 };
    const options = { transferList: [port2], resourceLimits };
    return { thread: new Thread(this.#script, { port: port2, isAnswered }, {}, options), port: port1, isAnswered };
  }
}
