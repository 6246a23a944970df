import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cliOn } from '../../support/cli';
import { copiedHome, leakedIn, SECRETS, writeInto } from '../../support/copied-home';
import { readJson, unpackFixture } from '../../support/fixtures';
import { lensOn } from '../../support/lens';
import { useOwnEnvironment } from '../../support/own-environment';
import { command, NOON, WrittenHistory } from '../../support/written-history';

useOwnEnvironment();

const M = '[secret masked]';
const auditOf = (folder, question = {}, options = {}) => lensOn(folder).ask('audit', question, options);

describe.each(['1.x', '2.x'])('a copied %s home', (release) => {
  const { home } = copiedHome(release);

  test('no planted secret is in any format', async () => {
    for (const format of [undefined, 'html', 'json', 'csv'])
      expect(leakedIn(await auditOf(home, { format }))).toEqual([]);
    expect(leakedIn(await lensOn(home).ask('storage', {}))).toEqual([]);
  });

  test('its configuration and credentials are described', async () => {
    const { providers, plugins, mcpServers, credentials, workspaces, shares, warnings } = await auditOf(home);
    const group = release === '2.x' ? 'settings' : 'options';
    expect(warnings).toEqual([]);
    expect(providers).toMatchObject([
      {
        name: 'acme',
        target: '@acme/sdk https://llm.example.com/v1',
        settings: [`${group}.apiKey=${M}`, `${group}.headers.X-Team=${M}`, `models.large.headers.Cookie=${M}`],
      },
      { name: 'local', file: join(home, 'shop/opencode.json') },
    ]);
    expect(plugins.map(({ name }) => name)).toEqual([
      'wakatime@1.2.0',
      `git+https://${M}@git.example.com/notify.git`,
      'local.ts',
    ]);
    expect(mcpServers).toMatchObject([
      {
        name: 'db',
        target: `npx -y db-server postgres://${M}@db.example.com/shop --key ${M} --pin=${M} ${M} -H ${M}`,
        settings: [`environment.DB_LOGIN=${M}`, `environment.MODE=${M}`, 'environment.TOKEN={env:DB_TOKEN}'],
      },
      { name: 'docs', target: `https://mcp.example.com/s/${M}/sse?k=${M}`, enabled: false },
    ]);
    expect(credentials.map(({ provider, kind, file }) => `${provider}: ${kind} in ${basename(file)}`)).toEqual([
      'anthropic: API key in auth.json',
      'github-copilot: OAuth in auth.json',
      'MCP server docs: OAuth in mcp-auth.json',
      'OpenCode service: Server password in service.json',
      'openai: API key in opencode.db',
      ...Array(2).fill('https://console.example.com: Account tokens in opencode.db'),
      ...(release === '1.x' ? ['Shared sessions: Share secrets in opencode.db'] : []),
    ]);
    expect(workspaces).toMatchObject([{ id: 'wrk', kind: 'cloud', usedAt: NOON }]);
    expect(shares).toEqual([{ sessionId: 'ses_deploy', url: 'https://opncd.ai/share/abc' }]);
  });

  test('each secret in a transcript has a kind, a masked value and a place', async () => {
    const { secrets } = await auditOf(home);
    expect(secrets[0]).toMatchObject({
      kind: 'API key',
      masked: `sk-ant-•••••• (${SECRETS.pasted.length} characters)`,
      messageId: 'msg_pasted',
      part: 0,
      occurrences: 2,
    });
    expect(
      secrets
        .slice(1)
        .map(({ kind, sessionId, part }) => `${kind} ${sessionId} ${part}`)
        .sort(),
    ).toEqual([
      'Password or token ses_deploy 1',
      ...['auth.json', 'auth.json'].map((file) => `Stored in ${file} ses_deploy 0`),
      'Stored in auth.json ses_other 0',
      ...['opencode.db', 'opencode.db', 'opencode.jsonc', 'service.json'].map(
        (file) => `Stored in ${file} ses_deploy 0`,
      ),
    ]);
  });

  test('the timeline marks writes outside the project, and can be filtered', async () => {
    const texts = async (filter) => (await auditOf(home, filter)).timeline.map(({ text }) => text);
    expect(await texts({ kind: 'write' })).toEqual([
      'C:/Users/ann/shop/src/cart.ts (update)',
      'C:/Windows/System32/drivers/etc/hosts (update)',
    ]);
    expect(await texts({ kind: 'outside' })).toEqual(['C:/Windows/System32/drivers/etc/hosts (update)']);
    expect(await texts({ kind: 'fetch' })).toEqual(['https://example.com/guide']);
    expect(await texts({ search: 'TYPE AUTH' })).toEqual(['type auth.json']);
    expect(await texts({ kind: 'command', after: new Date(NOON + 3_600_000).toISOString() })).toEqual([`deploy ${M}`]);
  });
});

test.each(['json-1.1.65', 'v1-1.19.5-wal', 'v2-2.2.5'])(
  "%s: prompts, replies and hashes agree with OpenCode's export and the files",
  async (name) => {
    const { root, dataDir, ids } = unpackFixture(name);
    const { timeline, files } = await auditOf(dataDir);
    const sessionId = ids['fix-total'];
    const said = readJson(root, 'oracle/export', `${sessionId}.json`).messages.flatMap(
      ({ info, parts, type, text, content }) =>
        (type === 'user' ? [{ type: 'text', text }] : (parts ?? content ?? []))
          .filter((part) => part.type === 'text')
          .map((part) => [info?.role ?? type, part.text.trim()]),
    );
    const own = timeline.filter(
      (event) => event.sessionId === sessionId && ['prompt', 'response'].includes(event.kind),
    );
    expect(own.map(({ speaker, text }) => [speaker, text])).toEqual(said);
    // The fork holds a copy of that prompt.
    expect(timeline.filter(({ text }) => text === said[0][1])).toHaveLength(1);

    const expected = { 'json-1.1.65': 'storage/session/', 'v1-1.19.5-wal': 'opencode.db-wal' }[name] ?? 'opencode.db';
    expect(files.map(({ path }) => relative(dataDir, path)).join()).toContain(expected);
    for (const { path, ...facts } of files) {
      const sha256 = createHash('sha256').update(readFileSync(path)).digest('hex');
      expect(facts).toEqual({
        bytes: statSync(path).size,
        modifiedAt: Math.floor(statSync(path).mtimeMs),
        sha256,
        changed: false,
      });
    }
  },
);

test("the speaker is the message's role, and text that OpenCode injected is no prompt", async () => {
  const timed = { type: 'text', text: 'Mine', time: { start: NOON, end: NOON } };
  const history = new WrittenHistory('1.x').session('s');
  history.row('s', 'user', { role: 'user' }, { parts: [timed, { type: 'text', text: 'Continue', synthetic: true }] });
  const { timeline, models, versions } = await auditOf(history.reply('s', { text: 'Theirs' }).save().dataDir);
  expect(timeline.map(({ kind, speaker, text }) => [kind, speaker, text])).toEqual([
    ['prompt', 'user', 'Mine'],
    ['response', 'assistant', 'Theirs'],
  ]);
  expect([models, versions]).toMatchObject([[{ name: 'acme/large', requests: 1 }], [{ name: '1.19.5', sessions: 1 }]]);
});

test('a password found in one session is masked in another, where nothing gives it away', async () => {
  const history = new WrittenHistory('2.x')
    .session('a')
    .reply('a', { calls: [command('env', `DB_PASSWORD=${SECRETS.environment}`)] });
  history.session('b', { title: SECRETS.environment }).prompt('b', `It is ${SECRETS.environment}`).save();
  const report = await auditOf(history.dataDir);
  expect([leakedIn(report), report.titles.b]).toEqual([[], M]);
});

test('a file that changes meanwhile is marked, and an audit can be cancelled while hashing', async () => {
  const { home, dataDir } = copiedHome();
  const auth = join(dataDir, 'auth.json');
  const whenHashing = (act) => ({ onProgress: ({ activity }) => activity === 'hashing' && act() });
  const { files, warnings } = await auditOf(
    home,
    {},
    whenHashing(() => appendFileSync(auth, '\n')),
  );
  expect(files.filter(({ changed }) => changed).map(({ path }) => path)).toEqual([auth]);
  expect(warnings).toEqual([expect.stringContaining(`${auth} changed during the audit`)]);

  const controller = new AbortController();
  await expect(
    auditOf(home, {}, { signal: controller.signal, ...whenHashing(() => controller.abort()) }),
  ).rejects.toThrow(/aborted/);
});

test('a broken file is named with its line and none of its text, and the rest is still reported', async () => {
  const { home, dataDir } = copiedHome();
  const file = writeInto(dataDir, 'mcp-auth.json', `{\n "docs": ${SECRETS.mcpAuth} }`);
  const report = await auditOf(home);
  expect(report.warnings).toEqual([`Cannot read ${file}: InvalidSymbol on line 2.`]);
  expect([leakedIn(report), report.mcpServers.length]).toEqual([[], 2]);
});

test.each([
  ['a command in one string', { command: `TOKEN=${SECRETS.flagValue} server -p${SECRETS.positional}` }],
  ['a shell line', { command: ['sh', '-c', `run --x ${SECRETS.flagValue}`], args: [SECRETS.positional] }],
  ['a password with an @ and a slash', { url: `https://ann:a@b/${SECRETS.urlPassword}@host/mcp#${SECRETS.urlQuery}` }],
  ['a token as the user', { url: `https://${SECRETS.urlPassword}@host` }],
  ['an @ after the key', { url: `https://host/mcp?user=ann@example.com&k=${SECRETS.urlQuery}` }],
  ['an address without a scheme', { url: `ann:${SECRETS.urlPassword}@host` }],
  ['a setting that is new to us', { url: 'https://host', oauth: { extras: [{ pin: SECRETS.header }] } }],
])('an MCP server with %s gives nothing away', async (_, server) => {
  const { dataDir } = new WrittenHistory('2.x').save();
  writeInto(dataDir, 'opencode.json', { mcp: { servers: { type: 'local', ...server } } });
  const report = await auditOf(dataDir);
  expect([leakedIn(report), report.mcpServers.map(({ name }) => name)]).toEqual([[], ['servers']]);
});

test('history stays text in the page, the spreadsheet and the terminal', async () => {
  const { run } = cliOn(copiedHome().home);
  const [html, csv, printed] = await Promise.all(
    [['--format', 'html'], ['--format', 'csv'], []].map(async (flags) => (await run('audit', ...flags)).stdout),
  );
  expect(html).toContain('&lt;img src=x');
  expect(html).not.toMatch(/<img|<a |<script/);
  expect(csv).toContain("\r\n2026-06-16T12:00:01.000Z,prompt,user,'=1+1 <img");
  expect(csv).not.toMatch(/,"?=1/);
  expect(printed).toMatch(/2026-06-16 12:00:01 +prompt +user +=1\+1/);
  expect([printed.includes('\x1b'), leakedIn(printed)]).toEqual([false, []]);
});
