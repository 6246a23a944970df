import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { damageTable } from '../../support/damage';
import { unpackFixture } from '../../support/fixtures';
import { lensOn } from '../../support/lens';
import { temporaryFolder } from '../../support/temporary';
import { NOON, WrittenHistory } from '../../support/written-history';

const costIn = async (lens) => (await lens.ask('token-usage', {})).total.cost;

/** Both a process that was running before the change, and one that starts after it with the saved cache. */
async function watched(dataDir) {
  const cacheDir = temporaryFolder();
  const running = lensOn(dataDir, cacheDir);
  await running.ask('maintain-cache', {});
  await costIn(running);
  return async (read, expected) => {
    expect(await read(running)).toEqual(expected);
    expect(await read(lensOn(dataDir, cacheDir))).toEqual(expected);
  };
}

describe.each(['1.2', '1.x', '2.x'])('in %s, answers follow', (release) => {
  async function start() {
    const history = new WrittenHistory(release).session('other').reply('other', { cost: 100 }).session('s');
    history.prompt('s', 'Keep this').reply('s', { cost: 1 }).prompt('s', 'Try zebras', { id: 'second' });
    history.reply('s', { id: 'last', cost: 2 }).save();
    return { history, expectBoth: await watched(history.dataDir) };
  }

  test('a new message, though the session row stays the same', async () => {
    const { history, expectBoth } = await start();
    history.reply('s', { cost: 4 }).save();
    await expectBoth(costIn, 107);
  });

  test('a new session', async () => {
    const { history, expectBoth } = await start();
    history.session('new').reply('new', { cost: 8 }).save();
    await expectBoth(costIn, 111);
  });

  test('a row that is rewritten in place', async () => {
    const { history, expectBoth } = await start();
    const change = "data = json_set(data, '$.cost', 20), time_updated = time_updated + 1";
    history.sql(`UPDATE ${history.messageTable} SET ${change} WHERE id = 'last'`).touch('s').save();
    await expectBoth(costIn, 121);
  });

  test('a revert, first staged and then committed', async () => {
    const { history, expectBoth } = await start();
    const undoneIn = async (lens) =>
      (await lens.ask('session-summary', { sessionId: 's' })).turns.map(({ undone }) => undone);
    history.sql(`UPDATE ${history.sessionTable} SET revert = '{"messageID":"second"}' WHERE id = 's'`).save();
    await expectBoth(undoneIn, [false, true]);
    await expectBoth(costIn, 103);

    history.sql(`DELETE FROM ${history.messageTable} WHERE id IN ('second', 'last')`);
    history.sql(`UPDATE ${history.sessionTable} SET revert = NULL`).touch('s').save();
    await expectBoth(undoneIn, [false]);
    await expectBoth(costIn, 101);
  });

  test('a deletion', async () => {
    const { history, expectBoth } = await start();
    history.remove('s').save();
    await expectBoth(costIn, 100);
  });
});

test('answers follow a writer that keeps its work in the log', async () => {
  const history = new WrittenHistory('2.x').session('s').reply('s', { cost: 1 }).save();
  const writer = new DatabaseSync(history.database, { enableForeignKeyConstraints: false });
  try {
    writer.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF');
    const expectBoth = await watched(history.dataDir);
    for (const cost of [2, 3, 4]) {
      writer.exec(`UPDATE session_message SET data = json_set(data, '$.cost', ${cost});
                   UPDATE event_sequence SET seq = seq + 1`);
      await expectBoth(costIn, cost);
    }
  } finally {
    writer.close();
  }
});

test('answers follow a new legacy message file', async () => {
  const { dataDir, ids } = unpackFixture('json-1.1.65');
  const before = await costIn(lensOn(dataDir));
  const expectBoth = await watched(dataDir);
  const folder = join(dataDir, 'storage/message', ids.worktree);
  const last = JSON.parse(readFileSync(join(folder, readdirSync(folder).sort().at(-1)), 'utf8'));
  writeFileSync(join(folder, 'msg_z.json'), JSON.stringify({ ...last, id: 'msg_z', cost: 5 }));
  await expectBoth(costIn, expect.closeTo(before + 5, 9));
});

test('answers follow the oldest legacy session, taken up again after months', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 100 * 86_400_000 });
  onTestFinished(() => void vi.useRealTimers());
  const { dataDir } = unpackFixture('json-1.1.65');
  const lens = lensOn(dataDir);
  const before = await costIn(lens);
  const oldest = (await lens.ask('list-sessions', { limit: 0 })).sessions.at(-1);
  const expectBoth = await watched(dataDir);
  const reply = { role: 'assistant', time: { created: Date.now() }, cost: 5 };
  writeFileSync(join(dataDir, 'storage/message', oldest.id, 'msg_z.json'), JSON.stringify(reply));
  mkdirSync(join(dataDir, 'storage/part/msg_z'));
  await expectBoth(costIn, expect.closeTo(before + 5, 9));
});

test('answers follow growth that splits a shard, and changes to many sessions at once', async () => {
  const history = new WrittenHistory('2.x');
  const add = (from, to) => {
    for (let day = from; day < to; day++) history.session(`s${day}`, { at: NOON + day * 86_400_000 }).reply(`s${day}`);
    history.save();
  };
  add(0, 120);
  const expectBoth = await watched(history.dataDir);
  add(120, 140);
  await expectBoth(costIn, 140);
  for (let day = 0; day < 30; day++) history.reply(`s${day}`);
  history.save();
  await expectBoth(costIn, 170);
});

test('a fork takes over the cost of its copies when its source is deleted', async () => {
  const history = new WrittenHistory('1.x').session('source').reply('source', { cost: 5 });
  const expectBoth = await watched(history.fork('source', 'fork', NOON + 60_000).save().dataDir);
  const costs = async (lens) => Object.fromEntries((await lens.ask('session-costs', {})).costs);
  await expectBoth(costs, { source: 5 });
  history.remove('source').save();
  await expectBoth(costs, { fork: 5 });
});

test.each([1, 20])('%i sessions that could not be read are tried again once the file is whole', async (count) => {
  const history = new WrittenHistory('1.x');
  for (let index = 0; index < count; index++) history.session(`s${index}`).reply(`s${index}`);
  const restore = damageTable(history.save().database, 'message');
  const lens = lensOn(history.dataDir);
  expect((await lens.ask('token-usage', {})).warnings).toEqual([expect.stringContaining('is left out')]);
  restore();
  expect(await lens.ask('token-usage', {})).toMatchObject({ total: { cost: count }, warnings: [] });
});

test('a changed session that could not be read is tried again once the file is whole', async () => {
  const history = new WrittenHistory('1.x').session('s').reply('s').save();
  const lens = lensOn(history.dataDir);
  await costIn(lens);
  const restore = damageTable(history.reply('s').save().database, 'message');
  expect((await lens.ask('token-usage', {})).warnings).toEqual([expect.stringContaining('is left out')]);
  restore();
  expect(await lens.ask('token-usage', {})).toMatchObject({ total: { cost: 2 }, warnings: [] });
});
