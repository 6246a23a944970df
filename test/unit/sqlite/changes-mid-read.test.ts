import { renameSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Connection } from '../../../src/sqlite/connection';
import { BusyError } from '../../../src/sqlite/files';
import { LiveDatabase } from '../../../src/sqlite/live-database';
import { closedDatabase, items, openWriter, sumOfValues, WAL_MODE, withWriter } from './databases';

const ITEMS_AND_NOTES = `${WAL_MODE} CREATE TABLE note (text); ${items(100)}`;

/** Every attempt's answer. Only the first attempt is disturbed, and the last is the one that was accepted. */
async function attempts<Value>(
  path: string,
  query: (connection: Connection, disturb: () => void) => Value,
  disturb: () => void,
) {
  const answers: (Value | 'failed')[] = [];
  const accepted = await new LiveDatabase(path, 60_000).read((connection) => {
    const attempt = answers.push('failed') - 1;
    return (answers[attempt] = query(connection, attempt === 0 ? disturb : () => {}));
  });
  expect(accepted).toEqual(answers.at(-1));
  return answers;
}

function firstAndLast(connection: Connection, disturb: () => void) {
  const valueAt = (row: number) => connection.column('SELECT value FROM item WHERE rowid = ?', [row])[0];
  const first = valueAt(1);
  disturb();
  return [first, valueAt(100)];
}

test.each(['PASSIVE', 'RESTART', 'TRUNCATE'])('a read torn by a %s checkpoint is repeated', async (mode) => {
  const path = closedDatabase(ITEMS_AND_NOTES);
  const writer = openWriter(path);
  writer.exec("INSERT INTO note VALUES ('starts a log')");
  const disturb = () => writer.exec(`UPDATE item SET value = 2; PRAGMA wal_checkpoint(${mode})`);
  expect(await attempts(path, firstAndLast, disturb)).toEqual([
    [1, 2],
    [2, 2],
  ]);
});

test('a read torn by a writer that came and went is repeated', async () => {
  const path = closedDatabase(ITEMS_AND_NOTES);
  const disturb = () => withWriter(path, (writer) => writer.exec('UPDATE item SET value = 2'));
  expect(await attempts(path, firstAndLast, disturb)).toEqual([
    [1, 2],
    [2, 2],
  ]);
});

test('a read torn by the log starting again is repeated', async () => {
  const path = closedDatabase(ITEMS_AND_NOTES);
  const writer = openWriter(path);
  writer.exec('UPDATE item SET value = 2');
  const disturb = () => writer.exec('PRAGMA wal_checkpoint(RESTART); UPDATE item SET value = 3');
  expect(await attempts(path, firstAndLast, disturb)).toEqual([
    [2, 3],
    [3, 3],
  ]);
});

test('a read that saw one page in two versions is repeated', async () => {
  const path = closedDatabase(ITEMS_AND_NOTES);
  const answers = await attempts(
    path,
    (connection, disturb) => {
      const before = sumOfValues(connection);
      disturb();
      connection.runScript('PRAGMA shrink_memory'); // as when a long read outgrows SQLite's page cache
      return [before, sumOfValues(connection)];
    },
    () => withWriter(path, (writer) => writer.exec('UPDATE item SET value = 2')),
  );
  expect(answers).toEqual([
    [100, 200],
    [200, 200],
  ]);
});

test('a log emptied under a read is not taken for damage', async () => {
  const path = closedDatabase(ITEMS_AND_NOTES);
  const writer = openWriter(path);
  writer.exec('UPDATE item SET value = 2');
  const disturb = () => writer.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  expect(await attempts(path, firstAndLast, disturb)).toEqual(['failed', [2, 2]]);
});

test('new versions of pages that came from the log cost no second try', async () => {
  const path = closedDatabase(ITEMS_AND_NOTES);
  const writer = openWriter(path);
  writer.exec('UPDATE item SET value = 2');
  const disturb = () => writer.exec('UPDATE item SET value = 3; PRAGMA wal_checkpoint(PASSIVE)');
  expect(await attempts(path, firstAndLast, disturb)).toEqual([[2, 2]]);
});

test('growth of another table costs no second try', async () => {
  const path = closedDatabase(ITEMS_AND_NOTES);
  const disturb = () => withWriter(path, (writer) => writer.exec('INSERT INTO note VALUES (zeroblob(50000))'));
  expect(await attempts(path, firstAndLast, disturb)).toEqual([[1, 1]]);
});

test('a file shortened under a read is not taken for damage', async () => {
  const path = closedDatabase(`PRAGMA auto_vacuum = FULL; ${WAL_MODE} ${items(1, 50_000)} UPDATE item SET value = 5`);
  const writer = openWriter(path);
  // Page 1 and the row's first page now come from the log, and no later frame names the pages that will vanish.
  writer.exec('UPDATE item SET value = 2; PRAGMA user_version = 1');
  const bytesBefore = statSync(path).size;
  const answers = await attempts(
    path,
    (connection, disturb) => {
      sumOfValues(connection);
      disturb();
      return connection.column('SELECT padding FROM item')[0];
    },
    () => writer.exec("UPDATE item SET padding = 'short'; PRAGMA wal_checkpoint(PASSIVE)"),
  );
  expect(statSync(path).size).toBeLessThan(bytesBefore);
  expect(answers).toEqual(['failed', 'short']);
});

test('a file that grows before its first page is read is not taken for damage', async () => {
  const path = closedDatabase(ITEMS_AND_NOTES);
  const answers = await attempts(
    path,
    (connection, disturb) => {
      disturb();
      return sumOfValues(connection);
    },
    () => withWriter(path, (writer) => writer.exec('INSERT INTO item SELECT * FROM item')),
  );
  expect(answers).toEqual(['failed', 200]);
});

test.skipIf(process.platform === 'win32')('a file replaced under a read is read again', async () => {
  const path = closedDatabase(ITEMS_AND_NOTES);
  const successor = closedDatabase(`${ITEMS_AND_NOTES} UPDATE item SET value = 2`);
  expect(await attempts(path, firstAndLast, () => renameSync(successor, path))).toEqual([
    [1, 1],
    [2, 2],
  ]);
});

test('a read that is torn every time fails at the deadline', async () => {
  const path = closedDatabase(ITEMS_AND_NOTES);
  const disturb = () => withWriter(path, (writer) => writer.exec('UPDATE item SET value = value + 1'));
  const read = new LiveDatabase(path, 50).read((connection) => firstAndLast(connection, disturb));
  await expect(read).rejects.toThrow(BusyError);
});

test('readEach gives one result for each item, in order, when a slice is repeated', async () => {
  const path = closedDatabase(ITEMS_AND_NOTES);
  const rows = Array.from({ length: 100 }, (_, index) => index + 1);
  let isDisturbed = false;
  const results = await new LiveDatabase(path, 60_000).readEach(rows, (connection, row) => {
    const [found] = connection.rows('SELECT rowid, value FROM item WHERE rowid = ?', [row]);
    if (!isDisturbed) withWriter(path, (writer) => writer.exec('UPDATE item SET value = 2'));
    isDisturbed = true;
    return found;
  });
  expect(results).toEqual(rows.map((row) => [row, 2]));
});
