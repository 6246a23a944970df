import { type ChildProcess, fork } from 'node:child_process';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { ToolName } from '../queries/catalogue';
import type { EngineCalls, EngineListener, EngineSettings, Reply } from './protocol';

/** Long enough to span the model's thinking between two calls. */
const IDLE_MS = 30_000;

interface Engine {
  child: ChildProcess;
  remote: BirpcReturn<EngineCalls, EngineListener>;
}

/**
 * Answers calls in another process, which starts with the first and ends when they stop coming. Only the end of a
 * process gives all of its memory back, and people keep dozens of servers open.
 */
export class EngineClient {
  readonly #settings: EngineSettings;
  readonly #listeners = new Map<number, (message: string) => void>();
  #engine: Engine | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #lastCall = 0;

  constructor(settings: EngineSettings) {
    this.#settings = settings;
  }

  async answer(
    name: ToolName,
    question: Record<string, unknown>,
    signal: AbortSignal,
    onProgress: (message: string) => void,
  ): Promise<Reply> {
    signal.throwIfAborted();
    clearTimeout(this.#idleTimer);
    if (this.#engine?.remote.$closed !== false) this.#engine = this.#start();
    const engine = this.#engine;
    const call = ++this.#lastCall;
    this.#listeners.set(call, onProgress);
    signal.addEventListener('abort', () => void engine.remote.cancel.asEvent(call).catch(() => {}));
    try {
      return await engine.remote.answer(call, name, question);
    } finally {
      this.#listeners.delete(call);
      if (this.#listeners.size === 0) this.#idleTimer = setTimeout(() => void this.#retire(engine), IDLE_MS).unref();
    }
  }

  close(): void {
    this.#engine?.child.kill();
  }

  #start(): Engine {
    // Through the script that started this process: the editor's launcher still works after an extension update.
    const child = fork(process.argv[1] as string, ['mcp-engine', JSON.stringify(this.#settings)], {
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const remote = createBirpc<EngineCalls, EngineListener>(
      { progress: (call, message) => this.#listeners.get(call)?.(message) },
      {
        post: (message: object) => child.send(message),
        on: (listener) => child.on('message', listener),
        timeout: -1,
      },
    );
    const fail = (cause: string): void =>
      remote.$close(
        new Error(`The process that reads history stopped (${cause}). If it does again, restart this MCP server.`),
      );
    child.on('error', ({ message }) => fail(message));
    child.on('exit', (code, signal) => fail(signal ?? `exit code ${code}`));
    return { child, remote };
  }

  async #retire({ child, remote }: Engine): Promise<void> {
    const lastCall = this.#lastCall;
    await remote.settle().catch(() => {}); // the next engine can do this
    if (this.#lastCall !== lastCall) return;
    remote.$close();
    child.kill();
  }
}
