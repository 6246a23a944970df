/** A rest lasts `factor` times as long as the run before it, up to `mostMs`. */
interface Pace {
  factor: number;
  mostMs: number;
}

const PROMPTLY: Pace = { factor: 3, mostMs: 3000 };
/** For figures that sum the whole history, which nobody is waiting for. */
export const IN_BACKGROUND: Pace = { factor: 150, mostMs: 8000 };

/** Runs a task as often as it is asked for, but one run at a time, resting in between so that it never hogs a core. */
export class Refresher {
  readonly #task: () => Promise<void>;
  readonly #leastRestMs: number;
  readonly #pace: Pace;
  #isWanted = false;
  #isUrgent = false;
  #isRunning = false;
  #rest: ReturnType<typeof setTimeout> | undefined;
  #isDisposed = false;

  /** The task deals with its own failures. */
  constructor(task: () => Promise<void>, leastRestMs: number = 0, pace: Pace = PROMPTLY) {
    this.#pace = pace;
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
      const { factor, mostMs } = this.#pace;
      const restMs = Math.max(this.#leastRestMs, Math.min(factor * (performance.now() - start), mostMs));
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
