// Each of these is a way in which another tool got the total wrong.
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { readJson, unpackFixture } from '../../support/fixtures';
import { lensOn } from '../../support/lens';
import { useOwnEnvironment } from '../../support/own-environment';
import { edit, NOON, runSql, WrittenHistory } from '../../support/written-history';

useOwnEnvironment();

const HOUR = 3_600_000;
const ask = ({ dataDir }, question = {}) => lensOn(dataDir).ask('token-usage', question);

async function costsBy(by, history, filters = {}) {
  const { groups } = await ask(history, { by, ...filters });
  return Object.fromEntries(groups.map(({ key, cost }) => [key, cost]));
}

describe.each(['1.x', '2.x'])('in %s', (release) => {
  function forked() {
    const history = new WrittenHistory(release).session('source').prompt('source', 'Start');
    history.reply('source', { cost: 1, calls: [edit('cart.ts')] });
    history.fork('source', 'fork', NOON + HOUR).reply('fork', { cost: 10 });
    return history.fork('fork', 'fork2', NOON + 2 * HOUR).reply('fork2', { cost: 100 });
  }

  test('a fork, and a fork of it, do not count their copies again', async () => {
    const history = forked().save();
    expect(await costsBy('session', history)).toEqual({ source: 1, fork: 10, fork2: 100 });
    expect(await ask(history)).toMatchObject({ total: { input: 300 }, reconciliation: { forkCopies: 12 } });
    expect(await lensOn(history.dataDir).ask('productivity', {})).toMatchObject({ calls: 1, added: 1 });
  });

  test('copies whose source is deleted count once, in the oldest fork', async () => {
    expect(await costsBy('session', forked().remove('source').save())).toEqual({ fork: 11, fork2: 100 });
    expect(await costsBy('session', forked().remove('fork').save())).toEqual({ source: 1, fork2: 110 });
  });

  test('like requests at the same moment in unrelated sessions both count', async () => {
    const history = new WrittenHistory(release).session('a').reply('a').session('b').reply('b').save();
    expect(await costsBy('session', history)).toEqual({ a: 1, b: 1 });
  });

  test('subagents at any depth count once, in their own row and in the total of their parent', async () => {
    const history = new WrittenHistory(release).session('top').reply('top', { cost: 1 });
    history.session('child', { parent_id: 'top' }).reply('child', { cost: 10 });
    history.session('grandchild', { parent_id: 'child' }).reply('grandchild', { cost: 100 });
    history.session('orphan', { parent_id: 'deleted' }).reply('orphan', { cost: 1000 }).save();

    expect((await ask(history)).total.cost).toBe(1111);
    expect(await costsBy('session', history, { sessionId: 'top' })).toEqual({ top: 1, child: 10, grandchild: 100 });
    const { sessions } = await lensOn(history.dataDir).ask('cost-dashboard', { unit: 'day', stack: 'model' });
    expect(sessions).toMatchObject([
      { id: 'orphan', cost: 1000, subagentCost: 0 },
      { id: 'top', cost: 111, subagentCost: 110 },
    ]);
  });

  test('a period takes requests by their own time, not by that of their session', async () => {
    const now = Date.now();
    const history = new WrittenHistory(release).session('old', { time_updated: now });
    history.reply('old', { cost: 5 }).reply('old', { cost: 0.25, at: now }).save();
    expect((await ask(history, { days: 2 })).total.cost).toBe(0.25);
    expect((await ask(history, { before: '2026-06-20' })).total.cost).toBe(5);
  });

  test('recorded, estimated and unpriced amounts stay apart', async () => {
    const history = new WrittenHistory(release).session('s').reply('s', { cost: 2, model: 'plan' });
    history.reply('s', { cost: 0, model: 'plan', input: 1e6, output: 0 }).reply('s', { cost: 0, model: 'local' });
    const { total } = await ask(history.save(), { prices: { 'acme/plan': { input: 3, output: 15 } } });
    expect(total).toMatchObject({ cost: 2, estimated: 3, unpriced: 1, requests: 3 });
  });

  test('one row that is not JSON is skipped and counted, and the rest are summed', async () => {
    const history = new WrittenHistory(release).session('s').reply('s').row('s', 'assistant', '{"cost": 1,');
    const { total, warnings } = await ask(history.reply('s').save());
    expect(total.cost).toBe(2);
    expect(warnings).toEqual([expect.stringMatching(/^Skipped 1 row in /)]);
  });
});

test.each([
  [
    'an evening in Los Angeles that crosses midnight in UTC',
    'America/Los_Angeles',
    { '2026-06-15': ['2026-06-15T16:59-07:00', '2026-06-15T17:01-07:00', '2026-06-15T23:59:59.999-07:00'] },
  ],
  [
    'a day of 23 hours',
    'America/Los_Angeles',
    {
      '2026-03-07': ['2026-03-07T23:59-08:00'],
      '2026-03-08': ['2026-03-08T00:00-08:00', '2026-03-08T23:59-07:00'],
      '2026-03-09': ['2026-03-09T00:00-07:00'],
    },
  ],
  [
    'a day of 25 hours',
    'America/Los_Angeles',
    {
      '2026-11-01': ['2026-11-01T00:00-07:00', '2026-11-01T01:30-08:00', '2026-11-01T23:59-08:00'],
      '2026-11-02': ['2026-11-02T00:00-08:00'],
    },
  ],
  [
    'a day with no midnight',
    'America/Santiago',
    { '2026-09-05': ['2026-09-05T23:59-04:00'], '2026-09-06': ['2026-09-06T01:00-03:00'] },
  ],
  [
    'midnight at +05:45',
    'Asia/Kathmandu',
    { '2026-06-15': ['2026-06-15T23:59:59.999+05:45'], '2026-06-16': ['2026-06-16T00:00+05:45'] },
  ],
])('days are local: %s', async (_, zone, timesByDay) => {
  vi.stubEnv('TZ', zone);
  const history = new WrittenHistory('2.x').session('s', { at: Date.parse('2026-01-01') });
  for (const time of Object.values(timesByDay).flat()) history.reply('s', { at: Date.parse(time) });
  const lens = lensOn(history.save().dataDir);
  const expected = Object.entries(timesByDay).map(([key, { length }]) => ({ key, requests: length }));

  expect((await lens.ask('daily-token-usage', {})).days).toMatchObject(expected);
  for (const { key, requests } of expected) {
    const before = new Date(Date.parse(key) + 24 * HOUR).toISOString().slice(0, 10);
    const { total, periods } = await lens.ask('cost-dashboard', { after: key, before, unit: 'day', stack: 'model' });
    expect([periods, total.requests]).toEqual([[key], requests]);
  }
});

test('weeks start on Monday, and months on the first', async () => {
  const history = new WrittenHistory('2.x').session('s');
  for (const day of ['2026-12-27', '2026-12-28', '2027-01-03']) history.reply('s', { at: Date.parse(`${day}T23:00`) });
  expect(await costsBy('week', history.save())).toEqual({ '2026-12-21': 1, '2026-12-28': 2 });
  expect(await costsBy('month', history)).toEqual({ '2026-12': 2, '2027-01': 1 });
});

test.each([
  ['an early release', '1.3.15', undefined, 30],
  ['a later release', '1.3.16', undefined, 50],
  ['a release with a two-digit minor', '1.14.34', undefined, 50],
  ['a snapshot build', '0.0.0-dev-202612', undefined, 50],
  ['an early session that a later release continued', '1.2.1', 170, 50],
  ['a total that includes reasoning in the output', '1.19.5', 150, 30],
])('output never includes reasoning: %s', async (_, version, total, output) => {
  const history = new WrittenHistory('1.x').session('s', { version });
  history.reply('s', { input: 100, output: 50, reasoning: 20, total }).save();
  expect((await ask(history)).total).toMatchObject({ output, reasoning: 20 });
});

test('reasoning stays out of the output of an early session that 2.x imported', async () => {
  const history = new WrittenHistory('both').session('s', { version: '1.2.1' });
  history.reply('s', { id: 'm', output: 50, reasoning: 20, total: 150 }).layout = '2.x';
  history.session('s', { version: '1.2.1' }).reply('s', { id: 'm', output: 50, reasoning: 20 }).save();
  expect((await ask(history)).total).toMatchObject({ requests: 1, output: 30, reasoning: 20 });
});

test.each(['v2-2.2.5', 'v2-part-rows-DERIVED'])('%s yields the models and calls that OpenCode counts', async (name) => {
  const fixture = unpackFixture(name);
  const stats = readJson(fixture.root, 'oracle/stats.json');
  const { groups } = await ask(fixture);
  const { tools, calls, failed } = await lensOn(fixture.dataDir).ask('productivity', {});
  const models = stats.models.map(({ model }) => `${model.providerID}/${model.id}`);
  expect(new Set(groups.map(({ key }) => key))).toEqual(new Set(models));
  // OpenCode leaves out the one command that the user ran, and takes the one non-zero exit for a success.
  expect([calls, failed]).toEqual([stats.tools.totals.calls + 1, stats.tools.totals.failed + 1]);
  expect(Object.fromEntries(tools.map((row) => [row.tool, row.calls]))).toEqual(
    Object.fromEntries(stats.tools.usage.map(({ name, calls }) => [name, name === 'shell' ? calls + 1 : calls])),
  );
});

test('an upgraded file counts shared requests once, and the later work of both generations', async () => {
  const history = new WrittenHistory('both').session('shared').reply('shared', { id: 'm', cost: 1 });
  history.reply('shared', { cost: 2 }).session('old').reply('old', { cost: 4 }).layout = '2.x';
  history.session('shared').reply('shared', { id: 'm', cost: 1 }).reply('shared', { cost: 8 });
  history.session('new').reply('new', { cost: 16 }).save();
  expect(await costsBy('session', history)).toEqual({ shared: 11, old: 4, new: 16 });
});

test('a fork made before an upgrade stays a copy when 2.x deletes its source', async () => {
  const fixture = unpackFixture('upgraded-1.19.5-to-2.2.5');
  const before = await costsBy('session', fixture);
  runSql(fixture.database, `DELETE FROM session_v2 WHERE id = '${fixture.ids['fix-total']}'`);
  expect(await costsBy('session', fixture)).toEqual(before);
});

test('a session_message table does not make a 1.x file 2.x', async () => {
  const history = new WrittenHistory('1.x').session('s').reply('s', { cost: 3 });
  const times = { time_created: NOON, time_updated: NOON };
  history.insert('session_message', { id: 'x', session_id: 's', type: 'agent-switched', seq: 1, ...times, data: {} });
  expect((await ask(history.save())).total.cost).toBe(3);

  const preview = unpackFixture('v1-1.19.5-preview-api');
  const { messages } = await lensOn(preview.dataDir).ask('session-transcript', {
    sessionId: preview.ids['preview-api'],
  });
  expect(messages.map(({ role }) => role)).toEqual(expect.arrayContaining(['user', 'assistant']));
});

test('legacy files that an import left behind do not hide the database', async () => {
  const fixture = unpackFixture('upgraded-json-to-1.2.1');
  const { qa } = fixture.ids;
  runSql(fixture.database, `UPDATE message SET data = json_set(data, '$.cost', 7) WHERE session_id = '${qa}'`);
  const costs = await costsBy('session', fixture);
  expect(costs[qa]).toBe(3 * 7);
  expect(costs[fixture.ids['after-upgrade']]).toBeGreaterThan(0);
});

test('channel files are all read, a session in two counts once, and each names its source', async () => {
  const main = new WrittenHistory('1.x').session('shared').reply('shared', { id: 'm', cost: 1 }).save();
  const local = new WrittenHistory('1.x', { dataDir: main.dataDir, name: 'opencode-local.db' });
  local.session('shared').reply('shared', { id: 'm', cost: 1 }).reply('shared', { cost: 2 });
  local.session('own').reply('own', { cost: 4 }).save();
  expect(await costsBy('session', main)).toEqual({ shared: 3, own: 4 });
  expect((await lensOn(main.dataDir).ask('list-sessions', {})).sessions).toMatchObject([
    { id: 'own', source: join(main.dataDir, 'opencode-local.db') },
    { id: 'shared', source: main.database },
  ]);
});

test("what is in a 2.x session's total but in no message is shown apart", async () => {
  const history = new WrittenHistory('2.x').session('titled', { cost: 1.5 }).reply('titled', { cost: 1 });
  history.fork('titled', 'fork', NOON + HOUR).reply('fork', { cost: 2 });
  history.sql("UPDATE session_v2 SET cost = 2.25 WHERE id = 'fork'").session('behind').reply('behind', { cost: 4 });
  expect(await ask(history.save())).toMatchObject({ total: { cost: 7 }, reconciliation: { unattributed: 0.75 } });
});
