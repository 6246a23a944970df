import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync, type Stats, statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { cannotRead, describeError } from '../../opencode/errors';
import { filesOf } from '../../opencode/files-on-disk';
import type { ExaminedFile } from '../../shared/audit-report';
import { sumOf } from '../../shared/collections';
import type { Context } from '../context';

const CHUNK_BYTES = 4 * 2 ** 20;
const REPORT_BYTES = 32 * 2 ** 20;

/** The files that an audit rests on, as they were when it began. Legacy history has too many for asynchronous calls. */
export class ExaminedFiles {
  readonly #context: Context;
  readonly #before = new Map<string, Stats>();

  constructor(context: Context) {
    this.#context = context;
  }

  async note(paths: Iterable<string> | AsyncIterable<string>): Promise<void> {
    for await (const path of paths) {
      this.#context.signal?.throwIfAborted();
      try {
        this.#before.set(path, statSync(path));
      } catch (error) {
        this.#warn(path, error);
      }
    }
  }

  async noteSources(): Promise<void> {
    for (const source of this.#context.listing.located.sources) await this.note(filesOf(source, this.#warn));
  }

  /** Called last, so that `changed` covers the reading of the history as well as the hashing. */
  async hash(): Promise<ExaminedFile[]> {
    const { report, signal } = this.#context;
    const total = sumOf(this.#before.values(), ({ size }) => size);
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let [done, reported] = [0, -Infinity];
    const sha256Of = async (path: string, size: number): Promise<string> => {
      const hash = createHash('sha256');
      const file = openSync(path, 'r');
      try {
        // No further than the size noted, or a busy log would never end.
        for (let left = size, read = 1; left > 0 && read > 0; left -= read, done += read) {
          signal?.throwIfAborted();
          if (done - reported >= REPORT_BYTES) report({ activity: 'hashing', done: (reported = done), total });
          await setImmediate();
          read = readSync(file, chunk, 0, Math.min(left, CHUNK_BYTES), null);
          hash.update(chunk.subarray(0, read));
        }
      } finally {
        closeSync(file);
      }
      return hash.digest('hex');
    };

    const files: ExaminedFile[] = [];
    for (const [path, { size, mtimeMs, ino }] of this.#before) {
      try {
        const sha256 = await sha256Of(path, size);
        const after = statSync(path);
        const changed = after.size !== size || after.mtimeMs !== mtimeMs || after.ino !== ino;
        if (changed)
          this.#context.warn(`${path} changed during the audit. For a hash that lasts, stop OpenCode or audit a copy.`);
        files.push({ path, bytes: size, modifiedAt: Math.floor(mtimeMs), sha256, changed });
      } catch (error) {
        signal?.throwIfAborted();
        this.#warn(path, error);
      }
    }
    return files;
  }

  readonly #warn = (path: string, error: unknown): void => this.#context.warn(cannotRead(path, describeError(error)));
}
