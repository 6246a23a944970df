import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Lens } from '../../../src/queries/lens';
import { TaskPool } from '../../../src/worker/task-pool';
import { unpackFixture } from '../../support/fixtures';
import { lensOn } from '../../support/lens';
import { useOwnEnvironment } from '../../support/own-environment';
import { temporaryFolder } from '../../support/temporary';
import { WrittenHistory } from '../../support/written-history';

const environment = useOwnEnvironment();
const standard = () => join(environment.home, '.local/share/opencode');

function writeSession(id, dataDir, name) {
  mkdirSync(dataDir, { recursive: true });
  return new WrittenHistory('1.x', { dataDir, name }).session(id).save();
}

const discovering = (...folders) => new Lens({ folders, discover: true, cacheDir: temporaryFolder() }, new TaskPool());

async function found(lens) {
  const { sessions, warnings } = await lens.ask('list-sessions', {});
  return [...sessions.map(({ id }) => id).sort(), ...warnings];
}

test('history is found under the home folder, unless XDG_DATA_HOME names another', async () => {
  writeSession('at-home', standard());
  const xdg = temporaryFolder();
  writeSession('in-xdg', join(xdg, 'opencode'));
  vi.stubEnv('XDG_DATA_HOME', '');
  expect(await found(discovering())).toEqual(['at-home']);
  vi.stubEnv('XDG_DATA_HOME', xdg);
  expect(await found(discovering())).toEqual(['in-xdg']);
});

test('every channel file is read, and no backup or other database', async () => {
  for (const name of ['opencode.db', 'opencode-local.db', 'opencode.db.bak', 'other.db']) {
    writeSession(name, standard(), name);
  }
  expect(await found(discovering())).toEqual(['opencode-local.db', 'opencode.db']);
});

test('OPENCODE_DB adds a file, absolute or relative to the data folder', async () => {
  writeSession('usual', standard());
  writeSession('relative', standard(), 'work.sqlite');
  const { database } = writeSession('absolute', temporaryFolder(), 'any.db');
  for (const [value, expected] of [
    ['work.sqlite', ['relative', 'usual']],
    [database, ['absolute', 'usual']],
    [':memory:', ['usual']],
    ['gone.db', ['usual', `Cannot read ${join(standard(), 'gone.db')}: no such file or directory.`]],
  ]) {
    vi.stubEnv('OPENCODE_DB', value);
    expect(await found(discovering())).toEqual(expected);
  }
});

test('named folders add to discovery, or replace it', async () => {
  writeSession('usual', standard());
  const { dataDir } = writeSession('named', temporaryFolder());
  expect(await found(discovering(dataDir))).toEqual(['named', 'usual']);
  expect(await found(lensOn(dataDir))).toEqual(['named']);
});

test.each(['~/old copy', ' ~/old copy/ ', '~/old copy/opencode.db', '"~/old copy"'])(
  'a folder may be written as %j',
  async (written) => {
    writeSession('named', join(environment.home, 'old copy'));
    expect(await found(lensOn(written))).toEqual(['named']);
  },
);

test('a blank entry in the list of folders names nothing', async () => {
  writeSession('usual', standard());
  expect(await found(discovering('', ' '))).toEqual(['usual']);
});

test('the legacy storage folder itself may be named', async () => {
  const { dataDir } = unpackFixture('json-1.1.65');
  expect(await lensOn(join(dataDir, 'storage')).ask('list-sessions', {})).toMatchObject({ total: 23, warnings: [] });
});

test('a file called storage does not hide the database beside it', async () => {
  writeSession('usual', standard());
  writeFileSync(join(standard(), 'storage'), '');
  expect(await found(discovering())).toEqual(['usual']);
});

test('a folder reached twice is read once', async () => {
  writeSession('usual', standard());
  const link = join(environment.home, 'link');
  symlinkSync(standard(), link, 'junction');
  const { places } = await discovering(link, standard()).ask('browse-sessions', {});
  expect(places).toMatchObject([{ status: 'read', outcome: '1 session' }]);
});

test('with no history, the answer says where it looked, until some appears', async () => {
  const lens = discovering();
  await expect(lens.ask('token-usage', {})).rejects.toThrow(
    `No OpenCode history was found. Looked in ${standard()}: no such file or directory.`,
  );
  expect(await lens.ask('browse-sessions', {})).toMatchObject({
    places: [{ path: standard(), status: 'absent' }],
    warnings: [],
  });
  writeSession('first', standard());
  expect(await found(lens)).toEqual(['first']);
});

test('a named folder without history is reported', async () => {
  writeSession('usual', standard());
  const empty = temporaryFolder();
  expect(await found(discovering(empty))).toEqual([
    'usual',
    `Cannot read ${empty}: it holds no opencode.db and no storage/session.`,
  ]);
});
