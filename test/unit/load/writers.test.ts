import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { lensOn } from '../../support/lens';
import { LAYOUTS } from '../../support/scripted-history';
import { temporaryFolder } from '../../support/temporary';
import { openWriter } from '../sqlite/databases';
import { select } from '../sqlite/select';
import { generated, sized } from './histories';

// The writers compete with the reader for cores.
vi.setConfig({ testTimeout: sized(180_000, 900_000) });

const CHORES = [
  ['PRAGMA wal_checkpoint(PASSIVE)', 'PRAGMA wal_checkpoint(RESTART)'],
  ['PRAGMA wal_checkpoint(TRUNCATE)'],
  ['VACUUM', 'SELECT 1'],
];

/** Starts a writer, kills it at some point of its work, and starts the next. */
async function writeUntil(signal: AbortSignal, args: string[]) {
  for (let lives = 0; !signal.aborted; lives++) {
    const child = fork(join(import.meta.dirname, 'writer.mjs'), args, { execArgv: [] });
    const ended = once(child, 'exit');
    await Promise.race([once(child, 'message'), ended]);
    await setTimeout(sized(300, 3000) + ((lives * 137) % 400));
    child.kill('SIGKILL');
    expect(await ended).toEqual([null, 'SIGKILL']);
  }
}

test.each(LAYOUTS)('in %s, answers are right while writers checkpoint, vacuum and are killed', async (layout) => {
  const { dataDir, database, totals } = generated(layout);
  const sqlite = openWriter(database);
  sqlite.exec('PRAGMA busy_timeout = 60000');
  const written = () =>
    select(sqlite, 'id', `${layout === '2.x' ? 'session_message' : 'message'} WHERE id GLOB 'written_*'`).flat();
  const stop = new AbortController();
  const writers = CHORES.map((chores) => writeUntil(stop.signal, [database, layout, ...chores]));

  /** False where the answer said that it could not read everything. */
  async function isAnswered(lens) {
    const before = written();
    const answers = await Promise.all([
      lens.ask('token-usage', {}),
      lens.ask('search', { query: '"zanzibar"', limit: 0 }),
    ]).catch((error) => [{ warnings: [error.message] }]);
    const after = written();
    const warnings = answers.flatMap((answer) => answer.warnings);
    for (const warning of warnings) expect(warning).toMatch(/^Cannot read .*(kept changing|log restarted)/);
    if (warnings.length > 0) return false;

    const [{ total }, { hits }] = answers;
    const counted = (total.input - totals.input) / 100;
    expect(total.cost).toBeCloseTo(totals.cost + counted, 6);
    expect(counted).toBeGreaterThanOrEqual(before.length);
    // A killed writer's last commit can be in the log without ever being published.
    expect(counted).toBeLessThanOrEqual(after.length + CHORES.length);
    const found = new Set(hits.map(({ messageId }) => messageId));
    expect(before.filter((id) => !found.has(id))).toEqual([]);
    expect(found.size).toBe(hits.length);
    return true;
  }

  const cacheDir = temporaryFolder();
  const lasting = lensOn(dataDir, cacheDir);
  let answered = 0;
  try {
    await expect.poll(() => written().length, { timeout: 50_000 }).toBeGreaterThan(10);
    for (let round = 0; round < sized(1, 6) || answered === 0; round++) {
      const starting = lensOn(dataDir);
      answered += Number(await isAnswered(starting)) + Number(await isAnswered(lasting));
      starting.close();
      await lasting.settle();
    }
  } finally {
    stop.abort();
    await Promise.all(writers);
  }
  expect(await isAnswered(lasting)).toBe(true);
  expect(await isAnswered(lensOn(dataDir, cacheDir))).toBe(true);
});
