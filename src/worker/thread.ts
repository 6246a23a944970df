import { Worker, type WorkerOptions } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { Role } from './protocol';

/** V8 would let new objects take several times this for each thread, and keep it. */
const YOUNG_HEAP_MB = 12;

/** A worker and its typed calls. When it ends, for whatever reason, the calls that are pending are rejected. */
export class Thread<Remote extends object, Local extends object = object> {
  readonly remote: BirpcReturn<Remote, Local>;
  readonly #worker: Worker;

  constructor(script: string | URL, role: Role, local: Local, options?: WorkerOptions) {
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_HEAP_MB, ...options?.resourceLimits };
    const worker = (this.#worker = new Worker(script, { ...options, resourceLimits, workerData: role }));
    this.remote = createBirpc<Remote, Local>(local, {
      post: (message) => worker.postMessage(message),
      on: (listener) => worker.on('message', listener),
      timeout: -1,
    });
    worker.on('error', (error: Error) => this.remote.$close(new Error(`A background thread failed: ${error.message}`)));
    worker.on('exit', () => this.remote.$close(new Error('A background thread stopped.')));
  }

  get hasEnded(): boolean {
    return this.remote.$closed;
  }

  end(): void {
    this.remote.$close(new DOMException('Closed', 'AbortError'));
    void this.#worker.terminate();
  }
}
