import { copyFileSync, renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lensOn } from '../../support/lens';
import { temporaryFolder } from '../../support/temporary';
import { NOON, WrittenHistory } from '../../support/written-history';

/** Sessions that each cost `cost` per reply. */
function written(release, ids: string[], replies = 1, cost = 1) {
  const history = new WrittenHistory(release);
  for (const id of ids) {
    history.session(id, { time_updated: NOON + replies }).prompt(id, 'zanzibar');
    for (let count = 0; count < replies; count++) history.reply(id, { cost });
  }
  return history.save();
}

async function figuresOf(lens) {
  const [usage, search] = [await lens.ask('token-usage', {}), await lens.ask('search', { query: 'zanzibar' })];
  const found = search.hits.map(({ sessionId }) => sessionId).sort();
  return { cost: usage.total.cost, found, warnings: [...usage.warnings, ...search.warnings] };
}

const WAYS = { renamed: renameSync, copied: copyFileSync };

describe.each(['1.2', '1.x', '2.x'])('a %s database', (release) => {
  test('that is deleted is reported, and read again once it is back', async () => {
    const { dataDir, database } = written(release, ['a', 'b']);
    const lens = lensOn(dataDir);
    const expected = { cost: 2, found: ['a', 'b'], warnings: [] };
    expect(await figuresOf(lens)).toEqual(expected);
    rmSync(database);
    await expect(figuresOf(lens)).rejects.toThrow(`No OpenCode history was found. Looked in ${dataDir}`);
    copyFileSync(written(release, ['a', 'b']).database, database);
    expect(await figuresOf(lens)).toEqual(expected);
  });

  test.each(Object.keys(WAYS))('that has a backup %s over it gives the figures of the backup', async (way) => {
    const { dataDir, database } = written(release, ['a', 'b'], 5);
    const lens = lensOn(dataDir);
    expect(await figuresOf(lens)).toMatchObject({ cost: 10 });
    WAYS[way](written(release, ['a'], 3).database, database);
    expect(await figuresOf(lens)).toEqual({ cost: 3, found: ['a'], warnings: [] });
  });

  test.each([
    ['an older copy', () => written(release, ['a', 'b'], 3), 6],
    ['another history', () => written(release, ['a', 'c'], 5).reply('c', { cost: 10 }).save(), 20],
    ['another layout', () => written(release === '2.x' ? '1.x' : '2.x', ['c'], 1, 7), 7],
  ])('that is swapped for %s during indexing leaves no wrong figure, then or later', async (_, other, otherCost) => {
    const { dataDir, database } = written(release, ['a', 'b'], 5);
    const [cacheDir, { database: successor }] = [temporaryFolder(), other()];
    let isSwapped = false;
    const onProgress = () => {
      if (isSwapped) return;
      isSwapped = true;
      renameSync(database, `${database}.away`);
      renameSync(successor, database);
    };
    const answer = await lensOn(dataDir, cacheDir).ask('token-usage', {}, { onProgress });
    expect(answer).toMatchObject({ total: { cost: otherCost }, warnings: [] });
    renameSync(`${database}.away`, database);
    expect(await figuresOf(lensOn(dataDir, cacheDir))).toEqual({ cost: 10, found: ['a', 'b'], warnings: [] });
  });
});

test('each request counts once at every step of an upgrade from 1.x to 2.x', async () => {
  const history = written('1.x', ['a', 'b'], 2);
  const lens = lensOn(history.dataDir);
  const expectCost = async (cost) => expect(await figuresOf(lens)).toEqual({ cost, found: ['a', 'b'], warnings: [] });
  await expectCost(4);

  const imported = written('2.x', ['a', 'b'], 2).database;
  const step = (sql) => history.sql(`COMMIT; ATTACH '${imported}' AS new; BEGIN; ${sql}`).save();
  const copy = (table, rows) => `CREATE TABLE ${table} AS SELECT * FROM new.${table} WHERE ${rows}`;
  step(
    `DROP TABLE IF EXISTS session_message; ${copy('session_message', 0)}; ${copy('session_v2', 0)}; ${copy('kv', 0)}`,
  );
  await expectCost(4);
  for (const id of ['a', 'b']) {
    step(`INSERT INTO session_v2 SELECT * FROM new.session_v2 WHERE id = '${id}'`);
    await expectCost(4);
    step(`INSERT INTO session_message SELECT * FROM new.session_message WHERE session_id = '${id}'`);
    await expectCost(4);
  }
  history.layout = '2.x';
  history.insert('kv', { key: 'migration.v1-v2', value: { phase: 'completed' }, time_updated: NOON + 60_000 });
  history.reply('a', { cost: 10 }).save();
  await expectCost(14);
  history.sql('DROP TABLE part; DROP TABLE message; DROP TABLE session; COMMIT; VACUUM; BEGIN').save();
  await expectCost(14);
});
