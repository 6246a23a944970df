import { closeSync, copyFileSync, existsSync, openSync, statSync, truncateSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { onTestFinished } from 'vitest';
import type { Connection } from '../../../src/sqlite/connection';
import { LiveDatabase } from '../../../src/sqlite/live-database';
import { temporaryFolder } from '../../support/temporary';

export const PAGE_BYTES = 4096;
export const FRAME_BYTES = 24 + PAGE_BYTES;
export const WAL_MODE = 'PRAGMA journal_mode = WAL;';
/** So small a cache makes SQLite write a transaction's pages before it commits. */
export const SPILL_EARLY = 'PRAGMA cache_size = 5;';

/** SQL for a table `item` whose every `value` is 1. */
export function items(count: number, paddingBytes = 900) {
  return `CREATE TABLE item (value, padding);
    WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${count})
    INSERT INTO item SELECT 1, printf('%.*c', ${paddingBytes}, 'x') FROM numbers;`;
}

export const sumOfValues = (connection: Connection) => connection.column<number>('SELECT sum(value) FROM item')[0];

export const readSum = (path: string) => new LiveDatabase(path).read(sumOfValues);

export const newPath = () => join(temporaryFolder(), 'test.db');

/** Real SQLite, which checkpoints only when told to or when closed. */
export function connect(path: string) {
  const writer = new DatabaseSync(path);
  writer.exec('PRAGMA synchronous = OFF; PRAGMA wal_autocheckpoint = 0');
  return writer;
}

export type Writer = ReturnType<typeof connect>;

export function withWriter<Value>(path: string, use: (writer: Writer) => Value): Value {
  const writer = connect(path);
  try {
    return use(writer);
  } finally {
    writer.close();
  }
}

/** A database whose writer ran `sql` and closed properly, leaving no log. */
export function closedDatabase(sql: string) {
  const path = newPath();
  withWriter(path, (writer) => writer.exec(sql));
  return path;
}

/** A writer that stays connected until the test ends. */
export function openWriter(path: string) {
  const writer = connect(path);
  onTestFinished(() => writer.close());
  return writer;
}

export function copyOf(path: string) {
  const copy = newPath();
  for (const suffix of ['', '-wal', '-journal']) {
    if (existsSync(path + suffix)) copyFileSync(path + suffix, copy + suffix);
  }
  return copy;
}

/** The files left behind by a writer that ran `sql` and then died. `setup` is in the main file. */
export function crashedDatabase(setup: string, sql: string) {
  const path = closedDatabase(setup);
  return withWriter(path, (writer) => {
    writer.exec(sql);
    return copyOf(path);
  });
}

export function overwrite(path: string, position: number, bytes: ArrayLike<number>) {
  const file = openSync(path, 'r+');
  writeSync(file, Uint8Array.from(bytes), 0, bytes.length, position);
  closeSync(file);
}

export function shorten(path: string, bytes: number) {
  truncateSync(path, statSync(path).size - bytes);
}
