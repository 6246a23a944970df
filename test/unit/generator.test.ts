import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { generateHistory, type HistoryOptions } from '../bench/generator';
import { readJson } from '../support/fixtures';
import { temporaryFolder } from '../support/temporary';

const SMALL = { sessions: 12, messages: 150, longSessionMessages: 50 };

function generate(layout: HistoryOptions['layout'], seed: number) {
  const root = temporaryFolder();
  const facts = generateHistory({ dataDir: join(root, 'opencode'), size: SMALL, layout, seed });
  return { root, facts };
}

test('a seed decides the history', () => {
  const { root, facts } = generate('1.x', 1);
  expect(readJson(root, 'facts.json')).toEqual(facts);
  expect(generate('1.x', 1).facts).toEqual(facts);
  expect(generate('1.x', 2).facts.totals).not.toEqual(facts.totals);
});

test('the database is left closed, with no log', () => {
  expect(readdirSync(join(generate('2.x', 1).root, 'opencode'))).toEqual(['opencode.db']);
});

test.each([
  ['1.x', 'session', 'message'],
  ['2.x', 'session_v2', 'session_message'],
] as const)(
  'the totals of a %s history are the sum of its messages, less the copies in forks',
  (layout, sessions, messages) => {
    const { root, facts } = generate(layout, 1);
    const database = new DatabaseSync(join(root, 'opencode/opencode.db'));
    const sums = database
      .prepare(
        `SELECT sum(data->>'cost') AS cost, sum(data->>'$.tokens.input') AS input, sum(data->>'$.tokens.output') AS output,
         sum(data->>'$.tokens.reasoning') AS reasoning, sum(data->>'$.tokens.cache.read') AS cacheRead,
         sum(data->>'$.tokens.cache.write') AS cacheWrite
       FROM ${messages} m JOIN ${sessions} s ON s.id = m.session_id WHERE m.time_created >= s.time_created`,
      )
      .get();
    database.close();

    expect(facts.counts).toMatchObject({ sessions: SMALL.sessions, forks: 1 });
    expect(facts.totals.cost).toBeGreaterThan(0);
    expect(sums).toEqual({ ...facts.totals, cost: expect.closeTo(facts.totals.cost, 9) });
  },
);
