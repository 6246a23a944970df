import { describe, expect, test } from 'vitest';
import { catalogue } from '../../../src/queries/catalogue';
import { unpackFixture } from '../../support/fixtures';
import { lensOn } from '../../support/lens';
import { useOwnEnvironment } from '../../support/own-environment';
import { command, edit, NOON, WrittenHistory } from '../../support/written-history';

useOwnEnvironment();

const june = (day, time = '12:00') => Date.parse(`2026-06-${day}T${time}`);
const VIEW = { unit: 'day', stack: 'model' };

/** 15 June 2026 is a Monday. */
function fortnight() {
  const history = new WrittenHistory('2.x').session('shop', { at: june('01') });
  history.reply('shop', { at: june(11), cost: 1 }).reply('shop', { at: june(14), cost: 2 });
  history.reply('shop', { at: june(15, '09:30'), cost: 4, calls: [command('ls'), command('false', '', 1)] });
  history.session('helper', { at: june(15), parent_id: 'shop' });
  history.reply('helper', { cost: 8, agent: 'explore', calls: [{ ...command('pwd'), tool: 'shell' }] });
  history.session('blog', { at: june('01'), directory: '/work/blog' });
  history.reply('blog', { at: june(17, '23:00'), cost: 16, model: 'small', calls: [edit('a.md', 'a', 'b\nc')] });
  return lensOn(history.save().dataDir);
}

describe('the dashboard', () => {
  test('shows a period with its quiet days, and the one before it', async () => {
    const answer = await fortnight().ask('cost-dashboard', { ...VIEW, after: '2026-06-15', before: '2026-06-18' });
    expect(answer).toMatchObject({
      total: { cost: 28 },
      previous: { cost: 2 },
      periods: ['2026-06-15', '2026-06-16', '2026-06-17'],
      series: [
        { key: 'acme/small', periods: [{ key: '2026-06-17', cost: 16 }] },
        { key: 'acme/large', periods: [{ key: '2026-06-15', cost: 12 }] },
      ],
      sessions: [
        { id: 'blog', project: 'blog', cost: 16 },
        { id: 'shop', project: 'shop', cost: 12, subagentCost: 8 },
      ],
      choices: { project: ['blog', 'shop'], model: ['large', 'small'], agent: ['build', 'explore'] },
    });
    const busy = answer.requestsByHour.flatMap((hours, day) => hours.flatMap((n, hour) => (n ? [[day, hour]] : [])));
    expect(busy.join(' ')).toBe('0,9 0,12 2,23');
  });

  test('compares a period that starts within a day with the same hours', async () => {
    const period = { after: '2026-06-15 13:00', before: '2026-06-16 13:00' };
    expect((await fortnight().ask('cost-dashboard', { ...VIEW, ...period })).previous.cost).toBe(12);
  });

  test('has no previous period for all time, and each of its choices works as a filter', async () => {
    const lens = fortnight();
    const { previous, total, choices } = await lens.ask('cost-dashboard', VIEW);
    expect(previous).toBeUndefined();
    for (const [filter, values] of Object.entries(choices)) {
      const answers = await Promise.all(
        values.map((value) => lens.ask('cost-dashboard', { ...VIEW, [filter]: value })),
      );
      expect(answers.reduce((sum, answer) => sum + answer.total.cost, 0)).toBe(total.cost);
    }
  });
});

test('productivity counts calls under the session that started them, and a renamed tool as one', async () => {
  const lens = fortnight();
  expect(await lens.ask('productivity', {})).toMatchObject({
    ...{ sessions: 2, activeDays: 4, calls: 4, failed: 1, added: 2, removed: 1 },
    tools: [
      { tool: 'bash / shell', calls: 3, failed: 1 },
      { tool: 'edit', calls: 1, failed: 0 },
    ],
    busiest: [
      { id: 'shop', calls: 3 },
      { id: 'blog', calls: 1 },
    ],
  });
  expect(await lens.ask('productivity', { agent: 'explore' })).toMatchObject({ calls: 1, total: { cost: 8 } });
  expect(await lens.ask('productivity', { after: '2026-06-16' })).toMatchObject({ calls: 1, sessions: 1 });
});

test('the pulse lists projects by their last request', async () => {
  expect((await fortnight().ask('project-pulse', {})).projects).toMatchObject([
    { project: 'blog', directory: '/work/blog', sessions: 1, activeDays: 1, cost: 16, lastAt: june(17, '23:00') },
    { project: 'shop', sessions: 1, activeDays: 3, cost: 15, latest: { id: 'shop' } },
  ]);
});

test('the pulse tells which of two sessions in the same minutes was last', async () => {
  const history = new WrittenHistory('2.x').session('long').session('short');
  history
    .reply('long', { at: NOON + 1000 })
    .reply('short', { at: NOON + 2000 })
    .reply('long', { at: NOON + 3000 });
  const { projects } = await lensOn(history.save().dataDir).ask('project-pulse', {});
  expect(projects).toMatchObject([{ lastAt: NOON + 3000, latest: { id: 'long' } }]);
});

test.each(['token-usage', 'daily-token-usage', 'productivity', 'project-pulse', 'cost-dashboard'])(
  '%s does not let a mistyped name pass for no cost',
  async (name) => {
    const lens = fortnight();
    expect((await lens.ask(name, { ...VIEW, model: 'lrage' })).warnings).toEqual([
      expect.stringMatching(/^No request has .*acme\/large/),
    ]);
    expect((await lens.ask(name, { ...VIEW, model: 'small', before: '2026-06-02' })).warnings).toEqual([]);
    await expect(lens.ask(name, { ...VIEW, project: 'shpo' })).rejects.toThrow(/No project is called "shpo".*shop/);
  },
);

describe('the cost of a session', () => {
  test('goes turn by turn, with subagents, context sizes and cache misses', async () => {
    const history = new WrittenHistory('2.x').session('s').prompt('s', 'First');
    history.reply('s', { cost: 1, input: 10, cacheWrite: 5000 }).reply('s', { cost: 2, input: 90, cacheRead: 5000 });
    history.prompt('s', 'Second', { at: NOON + 60_000 }).reply('s', { cost: 4, input: 6000 });
    history.session('helper', { at: NOON + 70_000, parent_id: 's' }).reply('helper', { cost: 8, input: 9000 });
    expect(await lensOn(history.save().dataDir).ask('session-cost', { sessionId: 's' })).toMatchObject({
      total: { cost: 15 },
      turns: [
        { prompt: 'First', cost: 3, subagentCost: 0, context: 5090, cacheMisses: 0 },
        { prompt: 'Second', cost: 12, subagentCost: 8, context: 6000, cacheMisses: 1 },
      ],
    });
  });

  test('includes subagents where the session itself has no message left', async () => {
    const history = new WrittenHistory('2.x').session('s').session('helper', { parent_id: 's' }).reply('helper');
    const answer = await lensOn(history.save().dataDir).ask('session-cost', { sessionId: 's' });
    expect(answer).toMatchObject({ total: { cost: 1 }, turns: [] });
  });
});

test.each(['v1-1.19.5', 'v2-2.2.5'])(
  'reports on %s mark compactions and copies, in their declared shape',
  async (name) => {
    const { dataDir, ids } = unpackFixture(name);
    const lens = lensOn(dataDir);
    const turnsOf = async (scenario) => (await lens.ask('session-cost', { sessionId: ids[scenario] })).turns;
    expect((await turnsOf('compaction')).map(({ compacted }) => compacted)).toEqual([false, true, false]);
    expect(await turnsOf('fork')).toMatchObject([
      { inherited: true, cost: 0 },
      { inherited: false, requests: 3 },
    ]);
    for (const query of ['cost-dashboard', 'session-cost', 'productivity', 'project-pulse']) {
      const answer = await lens.ask(query, { ...VIEW, sessionId: ids.subagent });
      expect(catalogue[query].output.safeParse(answer).error).toBeUndefined();
    }
  },
);
