import { readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeInto } from '../../support/copied-home';
import { damageTable } from '../../support/damage';
import { readJson, unpackFixture } from '../../support/fixtures';
import { lensOn } from '../../support/lens';
import { useOwnEnvironment } from '../../support/own-environment';
import { temporaryFolder } from '../../support/temporary';
import { selectFrom, WrittenHistory } from '../../support/written-history';

useOwnEnvironment();

async function storageOf(dataDir, question = {}) {
  const answer = await lensOn(dataDir).ask('storage', question);
  return { ...answer, sizes: Object.fromEntries(answer.items.map(({ name, bytes }) => [name, bytes])) };
}

const bytesUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => statSync(join(folder, name)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);

test.each([
  ['v1-1.19.5', 'SELECT session_id, data FROM message UNION ALL SELECT session_id, data FROM part'],
  [
    'v2-part-rows-DERIVED',
    'SELECT session_id, data FROM session_message UNION ALL SELECT session_id, data FROM session_part',
  ],
])(
  '%s: history and the largest sessions are what SQLite measures, with the event table unreadable',
  async (name, rows) => {
    const { dataDir, database } = unpackFixture(name);
    const measured = selectFrom(
      database,
      'session_id, bytes',
      `(SELECT session_id, sum(length(CAST(data AS BLOB))) AS bytes FROM (${rows}) GROUP BY 1)`,
    ).sort((a, b) => b[1] - a[1]);
    damageTable(database, 'event');
    const { sizes, sessions, totalBytes, warnings } = await storageOf(dataDir, { limit: 3 });
    expect(warnings).toEqual([]);
    expect(sessions.map(({ id, bytes }) => [id, bytes])).toEqual(measured.slice(0, 3));
    expect(sizes.History).toBe(measured.reduce((sum, [, bytes]) => sum + bytes, 0));
    expect(totalBytes).toBe(bytesUnder(dataDir));
  },
);

test('the log and the folders beside the database are measured, without following links', async () => {
  const { dataDir, database } = unpackFixture('v2-2.2.5-wal');
  writeInto(dataDir, 'snapshot/project/objects/pack', 'x'.repeat(3000));
  writeInto(dataDir, 'tool-output/one', 'x'.repeat(200));
  symlinkSync(
    join(writeInto(temporaryFolder(), 'large', 'x'.repeat(9000)), '..'),
    join(dataDir, 'tool-output/elsewhere'),
  );
  expect((await storageOf(dataDir)).sizes).toMatchObject({
    Snapshots: 3000,
    'Tool output': 200,
    'Write-ahead log': statSync(`${database}-wal`).size,
  });
});

test('space that a deleted session left is free pages', async () => {
  const history = new WrittenHistory('2.x').session('s').prompt('s', 'x'.repeat(500_000)).save().remove('s').save();
  const [[free]] = selectFrom(
    history.database,
    'freelist_count * page_size',
    'pragma_freelist_count, pragma_page_size',
  );
  expect(free).toBeGreaterThan(400_000);
  expect((await storageOf(history.dataDir)).sizes).toMatchObject({ History: 0, 'Free pages': free });
});

test('legacy sessions are measured by their files', async () => {
  const { dataDir, root, ids } = unpackFixture('json-1.1.65');
  const { sizes, sessions } = await storageOf(dataDir, { limit: 0 });
  expect(sizes['JSON storage']).toBe(bytesUnder(join(dataDir, 'storage')));
  const { messages } = readJson(root, 'oracle/export', `${ids.discount}.json`);
  const folders = [`message/${ids.discount}`, ...messages.map(({ info }) => `part/${info.id}`)];
  const expected = folders.reduce((sum, folder) => sum + bytesUnder(join(dataDir, 'storage', folder)), 0);
  expect(sessions.find(({ id }) => id === ids.discount).bytes).toBe(expected);
});
