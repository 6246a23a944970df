import type { Answer, QueryName, Question } from '../queries/catalogue';
import type { RunOptions } from '../queries/context';
import type { LensOptions } from '../queries/lens';
import type { QueryListener, QueryThread } from './protocol';
import { Thread } from './thread';

/** Asks the catalogue's questions on another thread, which is started when needed, and again if it dies. */
export class QueryClient {
  readonly #script: string;
  readonly #listeners = new Map<number, RunOptions>();
  #thread: Thread<QueryThread, QueryListener> | undefined;
  #lastCall = 0;

  constructor(script: string) {
    this.#script = script;
  }

  async ask<Name extends QueryName>(
    history: LensOptions,
    name: Name,
    question: Question<Name>,
    options: RunOptions = {},
  ): Promise<Answer<Name>> {
    const { signal } = options;
    signal?.throwIfAborted();
    const { remote } = this.#liveThread();
    const call = ++this.#lastCall;
    const cancel = (): void => void remote.cancel.asEvent(call).catch(() => {});
    this.#listeners.set(call, options);
    signal?.addEventListener('abort', cancel);
    try {
      return (await remote.ask(call, history, name, question).finally(() => signal?.throwIfAborted())) as Answer<Name>;
    } finally {
      this.#listeners.delete(call);
      signal?.removeEventListener('abort', cancel);
    }
  }

  forget(history: LensOptions): void {
    if (this.#thread?.hasEnded === false) void this.#thread.remote.forget.asEvent(history);
  }

  dispose(): void {
    this.#thread?.end();
  }

  #liveThread(): Thread<QueryThread, QueryListener> {
    if (this.#thread?.hasEnded !== false) {
      this.#thread = new Thread(this.#script, 'queries', {
        progress: (call, progress) => {
          const listener = this.#listeners.get(call);
          if (!listener?.signal?.aborted) listener?.onProgress?.(progress);
        },
      });
    }
    return this.#thread;
  }
}
