import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { FIXTURES, readJson, unpackFixture } from '../../support/fixtures';
import { lensOn } from '../../support/lens';
import { selectFrom } from '../../support/written-history';
import { exportedConversation, exportsOf, independentTotal, shownConversation } from './oracles';

function footprintOf(folder) {
  return ['.', ...readdirSync(folder, { recursive: true }).sort()].map((name) => {
    const stats = statSync(join(folder, name));
    const content = stats.isFile() ? readFileSync(join(folder, name)) : '';
    return [name, stats.mtimeMs, stats.mode, createHash('sha1').update(content).digest('hex')];
  });
}

/** Sessions that one generation's exports cannot know of, by scenario. */
const BEYOND_THE_EXPORTS = {
  'upgraded-json-to-1.2.1': ['renamed'],
  'upgraded-1.19.5-to-2.2.5': ['renamed'],
  'mixed-2.2.5-then-1.19.5': ['after-upgrade'],
};

describe.each(FIXTURES)('%s', (name) => {
  let fixture, lens, exported, footprint;
  beforeAll(() => {
    fixture = unpackFixture(name);
    footprint = footprintOf(fixture.dataDir);
    lens = lensOn(fixture.dataDir);
    exported = exportsOf(fixture);
  });

  test('lists the sessions that OpenCode exported, newest first', async () => {
    const { sessions, warnings } = await lens.ask('list-sessions', { limit: 0 });
    const others = (BEYOND_THE_EXPORTS[name] ?? []).map((scenario) => fixture.ids[scenario]);
    expect(sessions.map(({ id }) => id).sort()).toEqual([...exported.map(({ info }) => info.id), ...others].sort());
    for (const { info } of exported) {
      const session = sessions.find(({ id }) => id === info.id);
      expect(session).toMatchObject({
        title: info.title ?? expect.stringMatching(/^New session - /),
        parentId: info.parentID ?? null,
        directory: info.directory ?? info.location.directory,
        createdAt: info.time.created,
      });
      expect(session.archived).toBe(info.time.archived ? true : undefined);
    }
    const times = sessions.map(({ updatedAt }) => updatedAt);
    expect(times).toEqual(times.toSorted((a, b) => b - a));
    expect(warnings).toEqual([]);
  });

  test('shows the text and tool calls of every export', async () => {
    for (const session of exported.filter(({ info }) => info.id !== fixture.ids['preview-api'])) {
      const { messages, warnings } = await lens.ask('session-transcript', { sessionId: session.info.id });
      const expected = exportedConversation(session);
      let shown = shownConversation(messages);
      if (/upgraded-1|mixed/.test(name)) {
        // Each generation lacks what the other added, and the import rewrote the prompts that OpenCode had added to.
        const isRewritten = ['attachments', 'compaction', 'shell-edit'].some(
          (key) => fixture.ids[key] === session.info.id,
        );
        if (name.startsWith('mixed') && isRewritten) continue;
        shown = shown.filter(({ id }) => expected.some((message) => message.id === id));
      }
      expect(shown, session.info.title).toEqual(expected);
      expect(messages.flatMap(({ parts }) => parts).filter(({ type }) => type === 'unknown')).toEqual([]);
      expect(warnings).toEqual([]);
    }
  });

  test('counts each request once', async () => {
    const outputIncludesReasoning = /json|1\.2\.1/.test(name);
    const expected = independentTotal(unpackFixture(name), { outputIncludesReasoning });
    const { total, warnings } = await lens.ask('token-usage', {});
    expect(expected.cost).toBeGreaterThan(0);
    expect(total).toMatchObject({ ...expected, cost: expect.closeTo(expected.cost, 9) });
    expect(warnings).toEqual([]);
  });

  test('leaves the data folder as it was', async () => {
    await lens.ask('maintain-cache', {});
    await lens.ask('export', { sessionId: exported[0].info.id, mask: false });
    expect(footprintOf(fixture.dataDir)).toEqual(footprint);
  });
});

test.each(['v1-1.19.5-wal', 'v2-2.2.5-wal'])('%s shows the sessions that are only in the log', async (name) => {
  const { dataDir, database, ids } = unpackFixture(name);
  const listed = async () => (await lensOn(dataDir).ask('list-sessions', { limit: 0 })).sessions.map(({ id }) => id);
  const withLog = await listed();
  rmSync(`${database}-wal`);
  const withoutLog = await listed();
  expect(withLog.filter((id) => !withoutLog.includes(id))).toEqual([ids['wal-only-edit'], ids['wal-only-qa']]);
});

test.each(['v1-1.2.1', 'v1-1.19.5', 'v2-2.2.5'])('an export from %s opens as a source', async (name) => {
  const fixture = unpackFixture(name);
  const exported = exportsOf(fixture);
  const lens = lensOn(exported.map(({ file }) => file));
  for (const session of exported) {
    const { messages } = await lens.ask('session-transcript', { sessionId: session.info.id });
    expect(shownConversation(messages)).toEqual(exportedConversation(session));
  }
  const expected = independentTotal(fixture, { outputIncludesReasoning: name === 'v1-1.2.1' });
  const { total, warnings } = await lens.ask('token-usage', {});
  expect(total).toMatchObject({ ...expected, cost: expect.closeTo(expected.cost, 9) });
  expect(warnings).toEqual([]);
});

test('an export opened beside its own database adds nothing', async () => {
  const fixture = unpackFixture('v2-2.2.5');
  const alone = await lensOn(fixture.dataDir).ask('token-usage', {});
  const both = await lensOn([fixture.dataDir, ...exportsOf(fixture).map(({ file }) => file)]).ask('token-usage', {});
  expect(both).toEqual(alone);
});

test('the reconciliation explains `opencode stats` in 1.x', async () => {
  const { root, dataDir } = unpackFixture('v1-1.19.5');
  const [, printed] = /sonnet-mock[^$]*\$([\d.]+)/.exec(readFileSync(join(root, 'oracle/stats.txt'), 'utf8'));
  const { total, reconciliation } = await lensOn(dataDir).ask('token-usage', { model: 'sonnet-mock' });
  expect((total.cost + reconciliation.forkCopies).toFixed(4)).toBe(printed);
});

test.each(['v2-2.1.2', 'v2-2.2.5'])('the reconciliation explains the totals of %s', async (name) => {
  const { root, dataDir, database } = unpackFixture(name);
  const { total, reconciliation } = await lensOn(dataDir).ask('token-usage', {});
  const [[sessionTotals]] = selectFrom(database, 'cost', '(SELECT sum(cost) AS cost FROM session_v2)');
  expect(total.cost - reconciliation.compactions).toBeCloseTo(readJson(root, 'oracle/stats.json').cost, 9);
  expect(total.cost + reconciliation.unattributed).toBeCloseTo(sessionTotals, 9);
});
