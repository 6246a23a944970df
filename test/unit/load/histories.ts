import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { generateHistory } from '../../bench/generator';
import type { Layout } from '../../support/scripted-history';
import { temporaryFolder } from '../../support/temporary';

/** `LOAD=full` runs these tests at the sizes that docs/data.md gives. */
export const sized = <Value>(quick: Value, full: Value) => (process.env.LOAD === 'full' ? full : quick);

/** More sessions than one shard holds. `totals` are the generator's own sums. */
export function generated(layout: Layout, seed = 1) {
  const dataDir = join(temporaryFolder(), 'opencode');
  const size = sized({ sessions: 140, messages: 600, longSessionMessages: 30 }, 'usual' as const);
  const facts = generateHistory({ dataDir, size, layout, seed });
  const total = { ...facts.totals, cost: expect.closeTo(facts.totals.cost, 6) };
  return { ...facts, total, dataDir, database: join(dataDir, 'opencode.db') };
}

export const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
    .sort();

export const contentsOf = (folder: string) =>
  filesIn(folder).map((path) => [path, createHash('sha1').update(readFileSync(path)).digest('hex')]);
