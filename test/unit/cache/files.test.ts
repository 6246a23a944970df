import { readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { SEALED_PAGE_BYTES } from '../../../src/sqlite/sealed-file';
import { lensOn } from '../../support/lens';
import { temporaryFolder } from '../../support/temporary';
import { edit, WrittenHistory } from '../../support/written-history';
import { filesIn } from '../load/histories';

const indexesHolding = (cacheDir, word) =>
  filesIn(cacheDir)
    .filter((path) => readFileSync(path).includes(word))
    .map((path) => basename(path).split('_')[0]);
const identities = (cacheDir) => filesIn(cacheDir).map((path) => [path, statSync(path).ino, statSync(path).mtimeMs]);

function twoSessions() {
  const history = new WrittenHistory('1.x').session('kept').prompt('kept', 'aardvark').reply('kept', { cost: 1 });
  history.session('private').prompt('private', 'zanzibar', { id: 'prompt' });
  return history.reply('private', { id: 'reply', cost: 2, calls: [edit('zanzibar.txt')] }).save();
}

async function indexed(folders) {
  const cacheDir = temporaryFolder();
  const lens = lensOn(folders, cacheDir);
  await lens.ask('maintain-cache', {});
  return { cacheDir, lens };
}

/** As one call of the command line does. */
async function askOnce(folders, cacheDir) {
  const lens = lensOn(folders, cacheDir);
  const answer = await lens.ask('token-usage', {});
  await lens.settle();
  lens.close();
  return answer;
}

test.skipIf(process.platform === 'win32')('only their owner can read the cache files and their folder', async () => {
  const { cacheDir } = await indexed(twoSessions().dataDir);
  const files = filesIn(cacheDir);
  expect(files.map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);
  expect(statSync(dirname(files[0])).mode & 0o777).toBe(0o700);
});

test('a second process uses the saved files and writes none', async () => {
  const { dataDir } = twoSessions();
  const { cacheDir } = await indexed(dataDir);
  const before = identities(cacheDir);
  expect((await askOnce(dataDir, cacheDir)).total.cost).toBe(3);
  expect(identities(cacheDir)).toEqual(before);
});

test('processes that start together agree, and leave one file', async () => {
  const { dataDir } = twoSessions();
  const cacheDir = temporaryFolder();
  const answers = await Promise.all([1, 2, 3].map(() => askOnce(dataDir, cacheDir)));
  expect(answers).toMatchObject(Array(3).fill({ total: { cost: 3 }, warnings: [] }));
  expect(filesIn(cacheDir)).toHaveLength(1);
});

test('the text of a deleted session leaves the disk', async () => {
  const history = twoSessions();
  const { cacheDir, lens } = await indexed(history.dataDir);
  expect(indexesHolding(cacheDir, 'zanzibar')).toEqual(['activity', 'words']);
  history.remove('private').save();
  await lens.ask('maintain-cache', {});
  expect(indexesHolding(cacheDir, 'zanzibar')).toEqual([]);
  expect(indexesHolding(cacheDir, 'aardvark')).toEqual(['words']);
});

test('deleted text also leaves the indexes that a command did not use', async () => {
  const history = twoSessions();
  const { cacheDir } = await indexed(history.dataDir);
  history.remove('private').save();
  await askOnce(history.dataDir, cacheDir);
  expect(indexesHolding(cacheDir, 'zanzibar')).toEqual([]);
});

test('the text of a reverted turn leaves the disk once its session is quiet', async () => {
  const history = twoSessions();
  const { cacheDir, lens } = await indexed(history.dataDir);
  history.sql("DELETE FROM message WHERE id IN ('prompt', 'reply')").touch('private').save();
  await lens.ask('maintain-cache', {});
  expect(indexesHolding(cacheDir, 'zanzibar')).toEqual([]);
});

test('deleting every session leaves no file', async () => {
  const history = twoSessions();
  const { cacheDir, lens } = await indexed(history.dataDir);
  history.remove('private').remove('kept').save();
  await lens.ask('maintain-cache', {});
  expect(filesIn(cacheDir)).toEqual([]);
});

test('a session that is still active does not rewrite the files', async () => {
  const history = twoSessions();
  const { cacheDir } = await indexed(history.dataDir);
  const before = identities(cacheDir);
  history.reply('kept', { cost: 4 }).sql(`UPDATE session SET time_updated = ${Date.now()} WHERE id = 'kept'`).save();
  expect((await askOnce(history.dataDir, cacheDir)).total.cost).toBe(7);
  expect(identities(cacheDir)).toEqual(before);
});

const flipped = (bytes, at) => Buffer.from(bytes).fill(bytes[at] ^ 1, at, at + 1);

test.each([
  ['emptied', () => ''],
  ['cut short', (bytes) => bytes.subarray(0, bytes.length / 2)],
  ['overwritten', (bytes) => Buffer.alloc(bytes.length, 'x')],
  [
    'damaged only where the requests are',
    (bytes) => Buffer.from(bytes).fill(0xff, SEALED_PAGE_BYTES, 2 * SEALED_PAGE_BYTES),
  ],
  ['all zeros', (bytes) => Buffer.alloc(bytes.length)],
  [
    'wrong in one bit of a cost',
    (bytes) => flipped(bytes, bytes.indexOf(new Uint8Array(Float64Array.of(2).buffer)) + 6),
  ],
])('a shard that is %s is built again', async (_, damage) => {
  const { dataDir } = twoSessions();
  const cacheDir = temporaryFolder();
  const expected = await askOnce(dataDir, cacheDir);
  const [file] = filesIn(cacheDir);
  const intact = readFileSync(file);
  writeFileSync(file, damage(intact));
  expect(await askOnce(dataDir, cacheDir)).toEqual(expected);
  expect(readFileSync(file).equals(intact)).toBe(true);
});

test('the cache may be removed under a running process', async () => {
  const history = twoSessions();
  const { cacheDir, lens } = await indexed(history.dataDir);
  rmSync(cacheDir, { recursive: true });
  history.reply('kept', { cost: 4 }).save();
  expect(await lens.ask('token-usage', {})).toMatchObject({ total: { cost: 7 }, warnings: [] });
});

test('where the cache cannot be saved, the answer is right and says so', async () => {
  const cacheDir = join(temporaryFolder(), 'file');
  writeFileSync(cacheDir, ''); // permissions would not stop root
  const { total, warnings } = await askOnce(twoSessions().dataDir, cacheDir);
  expect(total.cost).toBe(3);
  expect(warnings).toEqual([expect.stringContaining(`Cannot save the cache in ${cacheDir}`)]);
});

test.each([
  ['is unreadable', ({ database }) => (renameSync(database, `${database}.away`), writeFileSync(database, 'x'))],
  ['is on a drive that has gone', ({ dataDir }) => renameSync(dataDir, join(temporaryFolder(), 'away'))],
])('a source that %s is no deletion', async (_, takeAway) => {
  const away = twoSessions();
  const folders = [new WrittenHistory('2.x').session('s').reply('s', { cost: 10 }).save().dataDir, away.dataDir];
  const { cacheDir, lens } = await indexed(folders);
  const before = identities(cacheDir);
  takeAway(away);
  await lens.ask('maintain-cache', {});
  const { total, warnings } = await askOnce(folders, cacheDir);
  expect(total.cost).toBe(10);
  expect(warnings).toEqual([expect.stringContaining(away.dataDir)]);
  expect(identities(cacheDir)).toEqual(before);
});

test('an unreadable source does not shield a deletion in a folder with a longer name', async () => {
  const history = twoSessions();
  const { cacheDir, lens } = await indexed([history.dataDir, history.dataDir.slice(0, -1)]);
  history.remove('private').save();
  await lens.ask('maintain-cache', {});
  expect(indexesHolding(cacheDir, 'zanzibar')).toEqual([]);
});

test("a killed writer's file is removed once it is old, and other people's files never are", async () => {
  const { cacheDir, lens } = await indexed(twoSessions().dataDir);
  const shards = filesIn(cacheDir);
  const [old, recent, foreign] = [`${shards[0]}.123`, `${shards[0]}.456`, join(dirname(shards[0]), 'notes.txt')];
  for (const path of [old, recent, foreign]) writeFileSync(path, '');
  for (const path of [old, foreign]) utimesSync(path, 0, 0);
  await lens.ask('maintain-cache', {});
  expect(filesIn(cacheDir)).toEqual([...shards, recent, foreign].sort());
});
