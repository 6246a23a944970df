import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, readlinkSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LiveDatabase } from '../../../src/sqlite/live-database';
import {
  closedDatabase,
  crashedDatabase,
  items,
  openWriter,
  shorten,
  SPILL_EARLY,
  sumOfValues,
  WAL_MODE,
} from './databases';

const OPEN_FILES = '/proc/self/fd';
const UPDATE = 'UPDATE item SET value = 2';

function withRunningWriter() {
  const path = closedDatabase(WAL_MODE + items(100));
  openWriter(path).exec(UPDATE);
  return path;
}

function cutShort() {
  const path = crashedDatabase(WAL_MODE + items(100), `${UPDATE} WHERE rowid = 1`);
  shorten(path, 100);
  return path;
}

function describeFolder(folder: string) {
  const files = readdirSync(folder).map((name) => {
    const { ino, mode, mtimeMs, ctimeMs } = statSync(join(folder, name));
    const hash = createHash('sha256').update(readFileSync(join(folder, name)));
    return { name, ino, mode, mtimeMs, ctimeMs, content: hash.digest('hex') };
  });
  return { files, modifiedAt: statSync(folder).mtimeMs };
}

function handlesIn(folder: string) {
  const links = readdirSync(OPEN_FILES).map((handle) => join(OPEN_FILES, handle));
  return links.filter((link) => existsSync(link) && readlinkSync(link).startsWith(folder)).length;
}

/** Everything that a caller can do, down to trying to write. Gives the sum, or 'failed'. */
async function use(path: string) {
  const database = new LiveDatabase(path, 0);
  const [sum] = await Promise.allSettled([
    database.read(sumOfValues),
    database.state(),
    database.readEach([1, 2], sumOfValues),
    database.read((connection) => connection.runScript('DELETE FROM item; COMMIT')),
  ]);
  return sum.status === 'fulfilled' ? sum.value : 'failed';
}

describe.each([
  ['no log', () => closedDatabase(WAL_MODE + items(100)), 100],
  ['a log but no index', () => crashedDatabase(WAL_MODE + items(100), UPDATE), 200],
  ['a running writer', withRunningWriter, 200],
  ['a hot journal', () => crashedDatabase(items(1000), `${SPILL_EARLY} BEGIN; ${UPDATE}`), 'failed'],
  ['its end missing', cutShort, 'failed'],
])('reading a database with %s', (_, create, sum) => {
  test('creates and changes nothing in its folder', async () => {
    const path = create();
    const folder = dirname(path);
    utimesSync(folder, 0, 0); // so that even a file created and deleted at once would show
    const before = describeFolder(folder);
    expect(await use(path)).toBe(sum);
    expect(describeFolder(folder)).toEqual(before);
  });

  test.runIf(existsSync(OPEN_FILES))('leaves no file open', async () => {
    const path = create();
    const before = handlesIn(dirname(path));
    expect(await use(path)).toBe(sum);
    expect(handlesIn(dirname(path))).toBe(before);
  });
});
