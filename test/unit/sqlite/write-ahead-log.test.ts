import { readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LiveDatabase } from '../../../src/sqlite/live-database';
import {
  closedDatabase,
  copyOf,
  crashedDatabase,
  FRAME_BYTES,
  items,
  newPath,
  openWriter,
  overwrite,
  readSum,
  shorten,
  SPILL_EARLY,
  sumOfValues,
  WAL_MODE,
  withWriter,
} from './databases';
import { select } from './select';

const WAL_HEADER_BYTES = 32;

/** The sum is 100 in the main file, 200 after the log's first commit and 300 after its second. */
const withTwoCommits = () =>
  crashedDatabase(WAL_MODE + items(100), 'UPDATE item SET value = 2; UPDATE item SET value = 3');

const framesIn = (path: string) => (statSync(`${path}-wal`).size - WAL_HEADER_BYTES) / FRAME_BYTES;

/** Rewrites a log's checksums as a big-endian machine would have made them. */
function makeBigEndian(walPath: string) {
  const log = readFileSync(walPath);
  let [a, b] = [0, 0];
  const add = (from: number, to: number) => {
    for (let at = from; at < to; at += 8) {
      a = (a + log.readUInt32BE(at) + b) >>> 0;
      b = (b + log.readUInt32BE(at + 4) + a) >>> 0;
    }
  };
  const store = (at: number) => log.writeUInt32BE(b, log.writeUInt32BE(a, at));
  log.writeUInt32BE(0x377f0683, 0);
  add(0, 24);
  store(24);
  for (let frame = WAL_HEADER_BYTES; frame < log.length; frame += FRAME_BYTES) {
    add(frame, frame + 8);
    add(frame + 24, frame + FRAME_BYTES);
    store(frame + 16);
  }
  writeFileSync(walPath, log);
}

describe('a log left by a writer that died', () => {
  test('is read to its last commit', async () => {
    expect(await readSum(withTwoCommits())).toBe(300);
  });

  test('loses only the commit that is torn', async () => {
    const path = withTwoCommits();
    shorten(`${path}-wal`, 10);
    expect(await readSum(path)).toBe(200);
  });

  test.each([
    ['magic number', 0],
    ['page size', 11],
    ['checkpoint count, which only the checksum covers', 12],
  ])('is ignored when its header has a wrong %s', async (_, position) => {
    const path = withTwoCommits();
    overwrite(`${path}-wal`, position, [9]);
    expect(await readSum(path)).toBe(100);
  });

  test('can come from a big-endian machine', async () => {
    const path = withTwoCommits();
    makeBigEndian(`${path}-wal`);
    expect(withWriter(copyOf(path), (writer) => select(writer, 'sum(value)', 'item'))).toEqual([[300]]);
    expect(await readSum(path)).toBe(300);
  });

  test.skipIf(process.platform === 'win32')("is found beside a symbolic link's target", async () => {
    const link = newPath();
    symlinkSync(withTwoCommits(), link);
    expect(await readSum(link)).toBe(300);
  });
});

test('a commit that its writer never published is forgotten once it is written over', async () => {
  const path = closedDatabase(WAL_MODE + items(100));
  const database = new LiveDatabase(path);
  const writer = openWriter(path);
  writer.exec('UPDATE item SET value = 2');
  const indexHeader = readFileSync(`${path}-shm`).subarray(0, 96);
  writer.exec('UPDATE item SET value = 3');
  expect(await database.read(sumOfValues)).toBe(300);

  // As if the writer had died between writing its commit frame and announcing it in the index.
  overwrite(`${path}-shm`, 0, indexHeader);
  openWriter(path).exec('UPDATE item SET value = 12 WHERE rowid = 100');
  expect(await database.read(sumOfValues)).toBe(210);
});

describe('a transaction long enough for its frames to be skimmed', () => {
  async function startLongUpdate() {
    const path = closedDatabase(WAL_MODE + items(4000));
    const writer = openWriter(path);
    writer.exec(`UPDATE item SET value = 2 WHERE rowid = 1; ${SPILL_EARLY} BEGIN; UPDATE item SET value = 5`);
    expect(framesIn(path)).toBeGreaterThan(900);
    const database = new LiveDatabase(path);
    expect(await database.read(sumOfValues)).toBe(4001);
    return { path, writer, database };
  }

  test('is unseen until it commits', async () => {
    const { path, writer, database } = await startLongUpdate();
    writer.exec('COMMIT');
    expect([await database.read(sumOfValues), await readSum(path)]).toEqual([20_000, 20_000]);
  });

  test('does not hide the commit that follows its rollback', async () => {
    const { path, writer, database } = await startLongUpdate();
    writer.exec('ROLLBACK; UPDATE item SET value = 3 WHERE rowid = 1');
    expect([await database.read(sumOfValues), await readSum(path)]).toEqual([4002, 4002]);
  });

  test('is unseen when its commit frame is torn', async () => {
    const { path, writer } = await startLongUpdate();
    writer.exec('COMMIT');
    const torn = copyOf(path);
    shorten(`${torn}-wal`, 10);
    expect(await readSum(torn)).toBe(4001);
  });

  test.each([255, 256, 257, 258])('is seen when it has exactly %i frames', async (frames) => {
    const path = crashedDatabase(WAL_MODE + items(frames, 3000), 'UPDATE item SET value = 2');
    expect(framesIn(path)).toBe(frames);
    expect(await readSum(path)).toBe(2 * frames);
  });
});

test('the state changes with each commit, and not with a read', async () => {
  const path = closedDatabase(WAL_MODE + items(100));
  const database = new LiveDatabase(path);
  const writer = openWriter(path);
  const states = [await database.state()];
  for (const before of ['', '', 'PRAGMA wal_checkpoint(RESTART);', 'PRAGMA wal_checkpoint(TRUNCATE);']) {
    writer.exec(`${before} UPDATE item SET value = value + 1`);
    states.push(await database.state());
  }
  expect(new Set(states).size).toBe(states.length);
  await database.read(sumOfValues);
  expect(await database.state()).toBe(states.at(-1));
});
