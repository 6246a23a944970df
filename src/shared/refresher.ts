const MAX_REST_MS = 3000;

/** Runs a task as often as it is asked for, but one run at a time, resting in between so that it never hogs a core. */
export class Refresher {
  readonly #task: () => Promise<void>;
  readonly #leastRestMs: number;
  #isWanted = false;
  #isUrgent = false;
  #isRunning = false;
  #rest: ReturnType<typeof setTimeout> | undefined;
  #isDisposed = false;

  /** The task deals with its own failures. */
  constructor(task: () => Promise<void>, leastRestMs: number = 0) {
    this.#task = task;
    this.#leastRestMs = leastRestMs;
  }

  request(): void {
    this.#isWanted = true;
    if (!this.#isRunning && this.#rest === undefined) void this.#run();
  }

  /** For when a person is waiting: skips the rest. */
  requestNow(): void {
    clearTimeout(this.#rest);
    [this.#rest, this.#isUrgent] = [undefined, true];
    this.request();
  }

  dispose(): void {
    this.#isDisposed = true;
    clearTimeout(this.#rest);
  }

  async #run(): Promise<void> {
    if (this.#isDisposed) return;
    [this.#isWanted, this.#isUrgent, this.#isRunning] = [false, false, true];
    const start = performance.now();
    try {
      await this.#task();
    } finally {
      this.#isRunning = false;
      const restMs = Math.max(this.#leastRestMs, Math.min(3 * (performance.now() - start), MAX_REST_MS));
      this.#rest = setTimeout(
        () => {
          this.#rest = undefined;
          if (this.#isWanted) void this.#run();
        },
        this.#isUrgent ? 0 : restMs,
      );
    }
  }
}
