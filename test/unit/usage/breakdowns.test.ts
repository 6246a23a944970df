import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { generateHistory } from '../../bench/generator';
import { lensOn } from '../../support/lens';
import { useOwnEnvironment } from '../../support/own-environment';
import { temporaryFolder } from '../../support/temporary';
import { NOON, WrittenHistory } from '../../support/written-history';

useOwnEnvironment();

const FIELDS = ['cost', 'input', 'output', 'reasoning', 'cacheRead', 'cacheWrite', 'requests', 'estimated', 'unpriced'];
const DIMENSIONS = ['day', 'week', 'month', 'model', 'provider', 'agent', 'project', 'session'];
const DAY = 86_400_000;

const sum = (rows, field) => rows.reduce((total, row) => total + row[field], 0);
const sumOfRows = (rows) => Object.fromEntries(FIELDS.map((field) => [field, expect.closeTo(sum(rows, field), 8)]));

const requestShape = fc.record({
  later: fc.oneof(fc.nat(600_000), fc.nat(40 * DAY)),
  cost: fc.constantFrom(0, 0.001, 0.37, 12),
  provider: fc.constantFrom('acme', 'other'),
  model: fc.constantFrom('large', 'small'),
  agent: fc.constantFrom('build', 'plan'),
  input: fc.integer({ min: 1, max: 1e5 }),
  output: fc.nat(1e4),
  reasoning: fc.nat(1e3),
  cacheRead: fc.nat(1e5),
  cacheWrite: fc.nat(1e4),
});
const sessionShape = fc.record({
  directory: fc.constantFrom('/work/shop', '/work/blog'),
  isSubagent: fc.boolean(),
  isForked: fc.boolean(),
  requests: fc.array(requestShape, { minLength: 1, maxLength: 6 }),
});
const filterShape = fc.record(
  {
    provider: fc.constant('acme'),
    agent: fc.constant('plan'),
    after: fc.constant('2026-06-16'),
    before: fc.constant('2026-07-10'),
  },
  { requiredKeys: [] },
);

function write(release, sessions) {
  const history = new WrittenHistory(release);
  sessions.forEach(({ directory, isSubagent, isForked, requests }, index) => {
    const id = `s${index}`;
    history.session(id, { directory, parent_id: isSubagent && index > 0 ? `s${index - 1}` : null });
    // In no order of time, as when a clock was set back.
    for (const { later, ...request } of requests) {
      history.prompt(id, 'Go on', { at: NOON + later }).reply(id, { ...request, at: NOON + later + 1 });
    }
    if (isForked) history.fork(id, `${id}fork`, NOON + 50 * DAY);
  });
  return history.save();
}

function expectedRequests(sessions, { provider, agent, after = '2000-01-01', before = '2100-01-01' }) {
  const [from, to] = [after, before].map((day) => Date.parse(`${day}T00:00`) - NOON - 1);
  return sessions
    .flatMap(({ requests }) => requests)
    .filter((own) => own.provider === (provider ?? own.provider) && own.agent === (agent ?? own.agent))
    .filter(({ later }) => later >= from && later < to)
    .map((own) => ({
      ...own,
      requests: 1,
      estimated: own.cost === 0 && own.model === 'large' ? (own.input + 2 * (own.output + own.reasoning)) / 1e6 : 0,
      unpriced: own.cost === 0 && own.model === 'small' ? 1 : 0,
    }));
}

test('every breakdown sums to the total of the requests that were written', async () => {
  const prices = { large: { input: 1, output: 2 } };
  const histories = fc.array(sessionShape, { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(
    fc.constantFrom('1.x', '2.x'),
    histories,
    filterShape,
    async (release, sessions, filter) => {
      const lens = lensOn(write(release, sessions).dataDir);
      const filters = { ...filter, prices };
      const { total } = await lens.ask('token-usage', filters);
      expect(total).toEqual(sumOfRows(expectedRequests(sessions, filter)));

      const dashboard = await lens.ask('cost-dashboard', { ...filters, unit: 'week', stack: 'project' });
      const breakdowns = [
        (await lens.ask('daily-token-usage', filters)).days,
        (await lens.ask('project-pulse', filters)).projects,
        dashboard.byPeriod,
        dashboard.sessions,
        dashboard.series.flatMap(({ periods }) => periods),
      ];
      for (const by of DIMENSIONS) breakdowns.push((await lens.ask('token-usage', { ...filters, by })).groups);
      for (const rows of breakdowns) expect(total).toEqual(sumOfRows(rows));
      expect(dashboard.requestsByHour.flat().reduce((a, b) => a + b)).toBe(total.requests);
      expect(dashboard.periods).toEqual(expect.arrayContaining(dashboard.byPeriod.map(({ key }) => key)));

      const family = { sessionId: 's0', prices };
      const { turns } = await lens.ask('session-cost', family);
      expect((await lens.ask('token-usage', family)).total).toEqual(sumOfRows(turns));
      lens.close();
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each(['1.x', '2.x'])('a generated %s history of several shards has its known totals', async (layout) => {
  const dataDir = join(temporaryFolder(), 'opencode');
  const size = { sessions: 140, messages: 700, longSessionMessages: 50 };
  const { totals, counts } = generateHistory({ dataDir, size, layout, seed: 3 });
  const { total, warnings } = await lensOn(dataDir).ask('token-usage', {});
  expect(counts.forks).toBeGreaterThan(0);
  expect(total).toMatchObject({ ...totals, cost: expect.closeTo(totals.cost, 8) });
  expect(warnings).toEqual([]);
});
