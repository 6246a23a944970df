import { statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { LiveDatabase } from '../../../src/sqlite/live-database';
import { closedDatabase, crashedDatabase, items, openWriter, readSum, SPILL_EARLY, sumOfValues } from './databases';

const UNFINISHED_UPDATE = `${SPILL_EARLY} BEGIN; UPDATE item SET value = 2`;

test('a hot journal is an error once the deadline has passed', async () => {
  const path = crashedDatabase(items(1000), UNFINISHED_UPDATE);
  await expect(new LiveDatabase(path, 50).read(sumOfValues)).rejects.toThrow('unfinished transaction');
});

test('a read waits for the transaction to end', async () => {
  const path = closedDatabase(items(1000));
  const database = new LiveDatabase(path, 60_000);
  await database.read(sumOfValues); // loads the engine, so that the next read starts at once
  const writer = openWriter(path);
  writer.exec(UNFINISHED_UPDATE);

  const sum = database.read(sumOfValues);
  await setImmediate();
  writer.exec('COMMIT');
  expect(await sum).toBe(2000);
});

test.each(['PERSIST', 'TRUNCATE'])('the cold journal that mode %s leaves is ignored', async (mode) => {
  const path = closedDatabase(`PRAGMA journal_mode = ${mode}; ${items(100)}`);
  expect(statSync(`${path}-journal`).isFile()).toBe(true);
  expect(await readSum(path)).toBe(100);
});
