import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { lensOn } from '../../support/lens';
import { LAYOUTS } from '../../support/scripted-history';
import { WrittenHistory } from '../../support/written-history';
import { copyOf, WAL_MODE, withWriter } from '../sqlite/databases';
import { contentsOf, sized } from './histories';

const letters = (megabytes: number) => `printf('%.*c', ${megabytes * 2 ** 20}, 'x')`;
const small = (layout) => new WrittenHistory(layout).session('s').prompt('s', 'zanzibar').reply('s', { cost: 2 });

test('a long log counts up to its last commit, past a long unfinished transaction, and stays as it is', async () => {
  const megabytes = sized(20, 250);
  const filler = `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${megabytes})
    INSERT INTO filler SELECT ${letters(1)} FROM numbers`;
  const costing = (cost) => `UPDATE message SET data = json_set(data, '$.cost', ${cost})`;
  const { database } = small('1.x').save();
  const crashed = withWriter(database, (writer) => {
    writer.exec(`${WAL_MODE} CREATE TABLE filler (text); ${filler}; ${costing(5)}; BEGIN; ${costing(7)}; ${filler}`);
    return copyOf(database);
  });
  expect(statSync(`${crashed}-wal`).size).toBeGreaterThan(1.8 * megabytes * 2 ** 20);
  const before = contentsOf(dirname(crashed));
  expect(await lensOn(crashed).ask('token-usage', {})).toMatchObject({ total: { cost: 5 }, warnings: [] });
  expect(contentsOf(dirname(crashed))).toEqual(before);
});

test('an oversized part is skipped and reported, and the rest of its message is found', async () => {
  const history = small('1.x').reply('s', { id: 'm', thought: 'huge', text: 'aardvark' });
  history.sql(`UPDATE part SET data = ${letters(sized(65, 400))} WHERE id = 'prt_m_00'`).save();
  expect(await lensOn(history.dataDir).ask('search', { query: 'aardvark' })).toMatchObject({
    hits: [{ messageId: 'm' }],
    warnings: [`Skipped 1 row in ${history.database}: larger than 64 MB (prt_m_00).`],
  });
});

test.each(LAYOUTS)('in %s, a long title is cut, and a long summary is passed over', async (layout) => {
  const history = small(layout);
  history.sql(`UPDATE ${history.sessionTable} SET title = ${letters(1)}, summary_diffs = ${letters(sized(5, 400))}`);
  expect(await lensOn(history.save().dataDir).ask('list-sessions', {})).toMatchObject({
    sessions: [{ id: 's', title: `${'x'.repeat(999)}…` }],
    warnings: [],
  });
});

test.each(LAYOUTS)('in %s, a title past the limit is taken as absent', async (layout) => {
  const history = small(layout);
  history.sql(`UPDATE ${history.sessionTable} SET title = ${letters(sized(2, 400))}`).save();
  expect((await lensOn(history.dataDir).ask('list-sessions', {})).sessions[0].title).toMatch(/^New session/);
});
