import { statSync, truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LiveDatabase } from '../../../src/sqlite/live-database';
import { closedDatabase, items, openWriter, overwrite, PAGE_BYTES, readSum, WAL_MODE, withWriter } from './databases';

const GIB = 2 ** 30;
const PAGE_COUNT_POSITION = 28;

/** A database with a hole up to `bytes`. SQLite trusts the header's page count, so it puts new pages after the hole. */
function sparseDatabase(bytes: number, sql: string) {
  const path = closedDatabase(`${WAL_MODE} CREATE TABLE early (text); INSERT INTO early VALUES ('before the hole')`);
  const pageCount = Buffer.alloc(4);
  pageCount.writeUInt32BE(bytes / PAGE_BYTES);
  overwrite(path, PAGE_COUNT_POSITION, pageCount);
  truncateSync(path, bytes);
  withWriter(path, (writer) => writer.exec(sql));
  return path;
}

// Windows would fill the hole with real zeros.
describe.skipIf(process.platform === 'win32')('a large file', () => {
  test('has its rows past 4 GiB read', async () => {
    const path = sparseDatabase(4 * GIB, items(1000));
    const [rootPage, sum, early] = await new LiveDatabase(path).read((connection) => [
      ...connection.column<number>("SELECT rootpage FROM sqlite_schema WHERE name = 'item'"),
      ...connection.column('SELECT sum(value) FROM item'),
      ...connection.column('SELECT text FROM early'),
    ]);
    expect(rootPage).toBeGreaterThan((4 * GIB) / PAGE_BYTES);
    expect([sum, early]).toEqual([1000, 'before the hole']);
  });

  test('has the log laid over its pages past 4 GiB', async () => {
    const path = sparseDatabase(4 * GIB, items(1000));
    openWriter(path).exec('UPDATE item SET value = 2 WHERE rowid > 500; INSERT INTO item SELECT * FROM item');
    expect(await readSum(path)).toBe(3000);
  });

  // SQLite skips its lock page at 1 GiB; signed and unsigned 32-bit offsets end at 2 and 4.
  test.each([1, 2, 4])('has a row that lies across %i GiB read whole', async (boundary) => {
    const text = Array.from({ length: 20_000 }, (_, index) => index).join(' ');
    const path = sparseDatabase(boundary * GIB - 8 * PAGE_BYTES, `CREATE TABLE late AS SELECT '${text}' AS text`);
    expect(statSync(path).size).toBeGreaterThan(boundary * GIB);
    expect(await new LiveDatabase(path).read((connection) => connection.column('SELECT text FROM late'))).toEqual([
      text,
    ]);
  });
});
