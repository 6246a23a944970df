import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LiveDatabase } from '../../../src/sqlite/live-database';
import { closedDatabase, items, openWriter, sumOfValues, WAL_MODE } from './databases';

test('a result stands until a page that it came from changes, in the log or in the file', async () => {
  const path = closedDatabase(`${WAL_MODE} CREATE TABLE note (text); ${items(100)}`);
  const [database, writer] = [new LiveDatabase(path), openWriter(path)];
  let result = await database.readAgain(sumOfValues);
  const after = async (sql: string) => {
    writer.exec(sql);
    const earlier = result;
    result = await database.readAgain(sumOfValues, earlier);
    return result === earlier ? 'kept' : result.value;
  };
  expect(await after("INSERT INTO note VALUES ('elsewhere')")).toBe('kept');
  expect(await after('UPDATE item SET value = 2 WHERE rowid = 50')).toBe(101);
  expect(await after('PRAGMA wal_checkpoint(TRUNCATE)')).toBe('kept');
  expect(await after('INSERT INTO item VALUES (5, NULL); PRAGMA wal_checkpoint(TRUNCATE)')).toBe(106);
  expect(await after('DELETE FROM item WHERE rowid > 10; VACUUM')).toBe(10);
});

test.each([3, 300])('a result does not outlive its file, replaced by one of %d rows', async (count) => {
  const path = closedDatabase(items(100));
  const database = new LiveDatabase(path);
  const earlier = await database.readAgain(sumOfValues);
  renameSync(closedDatabase(items(count)), path);
  expect((await database.readAgain(sumOfValues, earlier)).value).toBe(count);
});
