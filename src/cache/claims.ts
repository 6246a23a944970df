// Spares processes that start together from all building the same shard. No answer depends on a claim being kept.
import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { attempt } from './shard-folder';

const RENEW_MS = 1000;
/** The claim of a process that was killed or suspended lapses after this long. */
const STALE_MS = 4000;
const POLL_MS = 100;
const LONGEST_WAIT_MS = 60_000;

/** Gives the way to release it. Undefined once the file exists, or if no claim can be had. */
async function claim(file: string): Promise<(() => void) | undefined> {
  const { lockSync } = (await import('proper-lockfile')).default;
  for (const end = performance.now() + LONGEST_WAIT_MS; !existsSync(file) && performance.now() < end;) {
    try {
      // Synchronous, so that builds start in the order they were asked for.
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      return lockSync(file, { realpath: false, stale: STALE_MS, update: RENEW_MS, onCompromised: () => {} });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') break;
    }
    await setTimeout(POLL_MS);
  }
  return undefined;
}

/** Runs `build`, unless another process saves `file` first. */
export async function buildOnce<Value>(file: string, build: () => Promise<Value>): Promise<Value | undefined> {
  const release = await claim(file);
  try {
    return existsSync(file) ? undefined : await build();
  } finally {
    if (release) attempt(release);
  }
}
