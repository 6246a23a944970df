import { describe, expect, test } from 'vitest';
import { Connection, loadEngine } from '../../../src/sqlite/connection';
import { FileView } from '../../../src/sqlite/file-view';
import { LiveDatabase } from '../../../src/sqlite/live-database';
import { WAL_MODE } from './databases';
import { type Audit, audit } from './race/ledger';
import { OVERTIME_MS, race, type Scenario } from './race/race';

/** For a longer hunt, set RACE_SECONDS: the time that each scenario gets. */
const MILLISECONDS = Number(process.env.RACE_SECONDS ?? 1) * 1000;
const FEWEST_COMMITS_SEEN = 5;
const FEWEST_KILLS = 3;

const SCENARIOS: Record<string, Scenario> = {
  'passive checkpoints': { writers: ['passive'] },
  'a log that restarts': { writers: ['restart'] },
  'a log that is truncated': { writers: ['truncate'] },
  'a writer that closes and reopens': { writers: ['reopen'] },
  'several writers and a real reader': { writers: ['passive', 'restart', 'spill', 'pin'] },
  'uncommitted pages in the log': { writers: ['spill'] },
  'a writer that is killed': { writers: [], victim: 'longCommits' },
  'a writer that is killed while another stays connected': { writers: ['idle'], victim: 'syncedCommits' },
  VACUUM: { writers: ['vacuum'] },
  'a file that grows and shrinks': { pragmas: `PRAGMA auto_vacuum = FULL; ${WAL_MODE}`, writers: ['resize'] },
  'a rollback journal': { pragmas: 'PRAGMA journal_mode = DELETE', writers: ['journal'] },
  'the smallest pages': { pragmas: `PRAGMA page_size = 512; ${WAL_MODE}`, writers: ['passive'] },
  'the largest pages': { pragmas: `PRAGMA page_size = 65536; ${WAL_MODE}`, writers: ['truncate'] },
  // Windows refuses to rename over a file that is open.
  ...(process.platform !== 'win32' && { 'a file replaced by rename': { writers: ['rename'] } }),
};

describe('racing real writers', { timeout: MILLISECONDS + 2 * OVERTIME_MS }, () => {
  test.each(Object.entries(SCENARIOS))('no wrong or stale read is accepted under %s', async (_, scenario) => {
    const fewestKills = scenario.victim ? FEWEST_KILLS : 0;
    const tally = await race(scenario, {
      createReader(path) {
        // With no time for a retry, each attempt is judged against the commits made just before it.
        const database = new LiveDatabase(path, 0);
        return () => database.read(audit);
      },
      milliseconds: MILLISECONDS,
      hasSeenEnough: ({ commitsSeen, kills }) => commitsSeen.size >= FEWEST_COMMITS_SEEN && kills >= fewestKills,
    });
    expect(tally).toMatchObject({ torn: [], stale: [], errors: [] });
    expect(tally.commitsSeen.size).toBeGreaterThanOrEqual(FEWEST_COMMITS_SEEN);
    expect(tally.kills).toBeGreaterThanOrEqual(fewestKills);
  });

  test('control: reads that skip validation are caught torn', async () => {
    const engine = await loadEngine();
    const { torn } = await race(
      { writers: ['reopen'] },
      {
        createReader: (path) => async () => {
          const view = new FileView(path);
          const connection = new Connection(engine, view);
          try {
            connection.runScript('BEGIN');
            return audit(connection);
          } finally {
            connection.close();
            view.close();
          }
        },
        milliseconds: 0,
        hasSeenEnough: ({ torn }) => torn.length > 0,
      },
    );
    expect(torn).not.toEqual([]);
  });

  test('control: a reader that repeats its first answer is caught stale', async () => {
    const { stale } = await race(
      { writers: ['passive'] },
      {
        createReader(path) {
          let first: Audit | undefined;
          return async () => (first ??= await new LiveDatabase(path).read(audit));
        },
        milliseconds: 0,
        hasSeenEnough: ({ stale }) => stale.length > 0,
      },
    );
    expect(stale).not.toEqual([]);
  });
});
