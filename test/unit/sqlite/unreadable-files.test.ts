import { copyFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BusyError } from '../../../src/sqlite/files';
import { LiveDatabase } from '../../../src/sqlite/live-database';
import { temporaryFolder } from '../../support/temporary';
import {
  closedDatabase,
  crashedDatabase,
  items,
  newPath,
  overwrite,
  PAGE_BYTES,
  readSum,
  shorten,
  sumOfValues,
  WAL_MODE,
} from './databases';

describe('a file that is no database', () => {
  test.each([
    ['empty', '', 'the file is empty'],
    ['text', 'not a database\n'.repeat(999), 'it is not a SQLite database'],
  ])('%s', async (_, content, message) => {
    const path = newPath();
    writeFileSync(path, content);
    await expect(readSum(path)).rejects.toThrow(message);
  });

  test('missing', async () => {
    await expect(readSum(newPath())).rejects.toMatchObject({ code: 'ENOENT' });
  });

  test('a folder', async () => {
    await expect(readSum(temporaryFolder())).rejects.toMatchObject({ code: 'EISDIR' });
  });

  test('an impossible page size', async () => {
    const path = closedDatabase(items(100));
    overwrite(path, 16, [0x10, 0x01]);
    await expect(readSum(path)).rejects.toThrow('it is not a SQLite database');
  });

  test('a format newer than SQLite can read', async () => {
    const path = closedDatabase(WAL_MODE + items(100));
    overwrite(path, 18, [3, 3]);
    await expect(readSum(path)).rejects.toThrow('not a database');
  });
});

describe('a file that is cut short', () => {
  // These rows end in overflow pages, where SQLite would take zeros for content without complaint.
  const LONG_ROWS = items(20, 9000);
  const readPadding = (path: string) =>
    new LiveDatabase(path).read((connection) => connection.column('SELECT padding FROM item'));

  test('in its header', async () => {
    const path = closedDatabase(LONG_ROWS);
    truncateSync(path, 50);
    await expect(readPadding(path)).rejects.toThrow('the file is cut short');
  });

  test.each([
    ['within a page', 100],
    ['between pages', 2 * PAGE_BYTES],
  ])('%s', async (_, bytes) => {
    const path = closedDatabase(WAL_MODE + LONG_ROWS);
    shorten(path, bytes);
    await expect(readPadding(path)).rejects.toThrow('the file is cut short');
  });

  test('while its log still gives the full size', async () => {
    const path = crashedDatabase(`${WAL_MODE} CREATE TABLE other (x); ${LONG_ROWS}`, 'INSERT INTO other VALUES (1)');
    shorten(path, PAGE_BYTES);
    await expect(readPadding(path)).rejects.toThrow('the file is cut short');
  });
});

describe('a log that cannot be used is an error, not an older answer', () => {
  const withLog = (pageBytes = PAGE_BYTES) =>
    crashedDatabase(`PRAGMA page_size = ${pageBytes}; ${WAL_MODE} ${items(100)}`, 'UPDATE item SET value = 2');

  test.skipIf(process.platform === 'win32')('one that cannot be opened', async () => {
    const path = withLog();
    rmSync(`${path}-wal`);
    symlinkSync(`${path}-wal`, `${path}-wal`);
    await expect(readSum(path)).rejects.toMatchObject({ code: 'ELOOP' });
  });

  test('one with another page size', async () => {
    const path = withLog();
    copyFileSync(`${withLog(1024)}-wal`, `${path}-wal`);
    await expect(new LiveDatabase(path, 0).read(sumOfValues)).rejects.toThrow(BusyError);
  });
});

test("a query's own error is raised without a second try", async () => {
  let tries = 0;
  const read = new LiveDatabase(closedDatabase(items(1))).read((connection) => {
    tries++;
    return connection.rows('SELECT * FROM absent');
  });
  await expect(read).rejects.toThrow('no such table: absent');
  expect(tries).toBe(1);
});
