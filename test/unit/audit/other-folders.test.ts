import { execFileSync } from 'node:child_process';
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { copiedHome, stateOf, writeInto } from '../../support/copied-home';
import { unpackFixture } from '../../support/fixtures';
import { lensOn } from '../../support/lens';
import { useOwnEnvironment } from '../../support/own-environment';
import { temporaryFolder } from '../../support/temporary';
import { threadedLensOn } from '../../support/threaded-lens';
import { WrittenHistory } from '../../support/written-history';

const environment = useOwnEnvironment();

const priced = (input) => ({ acme: { models: { large: { cost: { input, output: 0 } } } } });
const estimateOf = async (folder) => (await lensOn(folder).ask('token-usage', {})).total.estimated;

function makeReadOnly(folder) {
  execFileSync('chmod', ['-R', 'a-w', folder]);
  onTestFinished(() => void execFileSync('chmod', ['-R', 'u+w', folder]));
}

test.each(['home', 'dataDir', 'database'])(
  'a read-only Windows profile opened by its %s answers everything, and not a byte changes',
  async (by) => {
    const { home, dataDir, history } = copiedHome();
    makeReadOnly(home);
    const before = stateOf(home);
    const lens = threadedLensOn({ home, dataDir, database: history.database }[by]);
    const idsOf = (items) => [...new Set(items.map(({ id, sessionId }) => sessionId ?? id))];
    const path = 'c:\\Users\\ann\\shop\\src\\cart.ts';

    expect(idsOf((await lens.ask('list-sessions', { project: 'C:\\Users\\ann\\shop' })).sessions)).toEqual([
      'ses_other',
      'ses_deploy',
    ]);
    expect(idsOf((await lens.ask('search', { query: 'preamble' })).hits)).toEqual(['ses_deploy']);
    expect(idsOf((await lens.ask('grep', { pattern: 'Deploye.' })).hits)).toEqual(['ses_deploy']);
    expect(idsOf((await lens.ask('file-history', { path })).edited)).toEqual(['ses_deploy']);
    expect(idsOf((await lens.ask('session-transcript', { sessionId: 'ses_deploy' })).messages)).toEqual([
      'msg_pasted',
      'msg_work',
    ]);
    expect((await lens.ask('export', { sessionId: 'ses_deploy' })).content).toContain('Deployed.');
    expect((await lens.ask('token-usage', {})).total).toMatchObject({ cost: 1, estimated: 2 });
    expect((await lens.ask('sql', { statement: 'SELECT count(*) FROM opencode.requests' })).rows).toEqual([[2]]);
    expect((await lens.ask('audit', {})).mcpServers).toHaveLength(2);
    expect((await lens.ask('storage', {})).sessionCount).toBe(2);
    // With no copy in the user's own data, OpenCode is never asked to change it.
    expect((await lens.ask('session-details', { sessionId: 'ses_deploy' })).copies).toEqual([]);
    await lens.settle();
    expect(stateOf(home)).toEqual(before);
  },
);

test('a database under any name is read with its log, which stays as it is', async () => {
  const { dataDir, database, root } = unpackFixture('v1-1.19.5-wal');
  const sessions = (await lensOn(dataDir).ask('list-sessions', { limit: 0 })).total;
  for (const suffix of ['', '-wal']) renameSync(database + suffix, join(root, `exhibit 4.sqlite${suffix}`));
  const before = stateOf(root);
  const { titles, files } = await lensOn(join(root, 'exhibit 4.sqlite')).ask('audit', {});
  expect([Object.keys(titles).length, files.length]).toEqual([sessions, 2]);
  expect(stateOf(root)).toEqual(before);
});

test("a copied home has its own prices and configuration, never this user's", async () => {
  const { home } = copiedHome();
  writeInto(environment.home, '.config/opencode/opencode.json', { provider: priced(50), plugin: ['examiner'] });
  writeInto(environment.home, '.cache/opencode/models.json', priced(60));
  vi.stubEnv('OPENCODE_CONFIG_CONTENT', JSON.stringify({ provider: priced(70) }));
  expect(await estimateOf(home)).toBe(2);
  expect(JSON.stringify(await lensOn(home).ask('audit', {}))).not.toContain('examiner');
  rmSync(join(home, '.config'), { recursive: true });
  expect(await estimateOf(home)).toBe(0);
  writeInto(home, '.cache/opencode/models.json', priced(3));
  expect(await estimateOf(home)).toBe(3);
  writeInto(home, 'shop/.opencode/opencode.json', { provider: priced(4) });
  expect(await estimateOf(home)).toBe(4);
});

test("files of this machine that a history names are read only when it is the user's own", async () => {
  const directory = temporaryFolder();
  const path = writeInto(directory, 'opencode.json', { provider: priced(5) });
  const history = new WrittenHistory('2.x').session('s', { directory }).reply('s', { cost: 0, input: 1e6 }).save();
  const seen = async () => [
    await estimateOf(history.dataDir),
    (await lensOn(history.dataDir).ask('audit', {})).providers.length,
    (await lensOn(history.dataDir).ask('local-file', { sessionId: 's', path, folders: [] })).path,
  ];
  expect(await seen()).toEqual([0, 0, undefined]);
  vi.stubEnv('OPENCODE_DB', history.database);
  expect(await seen()).toEqual([5, 1, path]);
});

test('a link out of a copied home is not followed', async () => {
  const { home, dataDir } = copiedHome();
  const mine = writeInto(environment.home, 'auth.json', { examiner: { type: 'api', key: 'x' } });
  rmSync(join(dataDir, 'auth.json'));
  symlinkSync(mine, join(dataDir, 'auth.json'));
  const { credentials } = await lensOn(home).ask('audit', {});
  expect(credentials.map(({ provider }) => provider)).toContain('openai');
  expect(credentials.map(({ provider }) => provider)).not.toContain('examiner');
});
