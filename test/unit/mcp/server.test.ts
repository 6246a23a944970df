import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { beforeAll, describe, expect, test } from 'vitest';
import { MOST_BYTES } from '../../../src/mcp/bounds';
import { cliOn } from '../../support/cli';
import { connect } from '../../support/mcp-client';
import { serverOn } from '../../support/mcp-server';
import { temporaryFolder } from '../../support/temporary';
import { command, edit, NOON, WrittenHistory } from '../../support/written-history';

// In two halves, so that no scanner takes this file for a leak.
const TAIL = 'Zq81mVx4Lk29Pw7Rt5Yb3Nc6Hd0Jf8Gs2Ae4';
const TOKEN = `gh${'p'}_${TAIL}`;
const PASSWORD = 'hunter2hunter2';

const folder = temporaryFolder();
const [settings, unrelated] = ['settings.ts', 'private.txt'].map((name) => join(folder, name));
const history = new WrittenHistory('1.x');
let server;

beforeAll(async () => {
  writeFileSync(settings, 'never recorded\nconst retries = computeRetries(3);\n');
  writeFileSync(unrelated, 'never recorded\n');
  history
    .session('ses_secret', { title: `Rotate ${TOKEN}`, at: NOON + 1000 })
    // One-line views are cut at 200 characters, which is inside this token.
    .prompt('ses_secret', `${'pad '.repeat(46)}${TOKEN} then deploy`)
    .reply('ses_secret', {
      calls: [
        command('env', `GITHUB=${TOKEN},a-long-run-of-text/marmoset\nDB_PASSWORD=${PASSWORD}`, 1),
        command(`${'x'.repeat(284)} ${TOKEN}`),
        edit(settings, 'old', 'const retries = computeRetries(3);'),
      ],
    });
  const attached = { type: 'file', mime: 'text/plain', filename: '.env', url: `data:text/plain;base64,${btoa(TOKEN)}` };
  history.row('ses_secret', 'user', (created) => ({ role: 'user', time: { created } }), { parts: [attached] });

  history.session('ses_long').session('ses_huge').session('ses_damaged');
  for (let turn = 0; turn < 60; turn++)
    history.prompt('ses_long', `Step ${turn} ${'价格 '.repeat(300)}`).reply('ses_long');
  history.prompt('ses_huge', 'Dump it').reply('ses_huge', { calls: [command('cat log', 'line\n'.repeat(100_000))] });
  history.row('ses_damaged', 'user', '{not json');
  for (let index = 0; index < 200; index++)
    history.session(`ses_${index}`, { at: NOON + index, title: 'Filler '.repeat(10) });
  server = await serverOn(history.save().dataDir);
});

describe('the list of tools', () => {
  test('is read-only, has output schemas, and is small', () => {
    expect(server.tools).toHaveLength(25);
    for (const { name, annotations, inputSchema, outputSchema } of server.tools) {
      expect([name, ...Object.keys(inputSchema.properties)].join('_')).toMatch(/^[a-z_]+$/);
      expect(annotations.readOnlyHint).toBe(true);
      expect(outputSchema.properties).toHaveProperty('warnings');
    }
    expect(JSON.stringify(server.tools).length).toBeLessThan(20_000);
  });

  test.each(['export', 'sql', 'audit', 'enable_semantic', 'full_output'])('leaves out %s', async (name) => {
    await expect(server.call(name)).rejects.toMatchObject({
      code: -32602,
      message: expect.stringContaining(`There is no tool called ${name}.`),
    });
  });
});

describe('secrets', () => {
  const expectMasked = (value) => {
    const text = JSON.stringify(value);
    for (const piece of [TAIL.slice(0, 6), TAIL.slice(-6), PASSWORD, btoa(TOKEN)]) expect(text).not.toContain(piece);
  };

  test('are masked in every answer about a session, even where text is cut', async () => {
    const tools = server.tools.filter(({ inputSchema }) => inputSchema.required?.includes('session_id'));
    expect(tools).toHaveLength(12);
    for (const { name } of tools) {
      const notes = [];
      const input = { session_id: 'ses_secret', ...(name.startsWith('subscribe') && { timeout: 0 }) };
      const result = await server.callTool(name, input, { onprogress: (note) => notes.push(note) });
      expect(result.isError).toBeUndefined();
      expectMasked([result, notes]);
    }
  });

  test.each([
    ['list_sessions', { search: 'rotate' }],
    ['project_context', { limit: 1 }],
    ['search', { query: 'marmoset' }],
    ['agent_search', { query: 'marmoset' }],
    ['grep', { pattern: 'marmoset' }],
    ['file_history', { path: settings }],
    ['blame', { path: settings }],
    ['session_get', { session_id: TOKEN }],
  ])('are masked by %s', async (name, input) => {
    const result = await server.callTool(name, input);
    expect(JSON.stringify(result)).toContain('[secret masked]');
    expectMasked(result);
  });

  test('cannot be searched for', async () => {
    expect((await server.call('grep', { pattern: 'hunter2h' })).hits).toEqual([]);
    expect((await server.call('search', { query: PASSWORD })).hits).toEqual([]);
    expect((await cliOn(history.dataDir).json('grep', 'hunter2h')).hits).toHaveLength(1);
  });
});

describe('files on disk', () => {
  test('blame names sessions, but gives no text', async () => {
    const answer = await server.call('blame', { path: settings });
    expect(answer.lines).toEqual([
      { line: 1, sessionId: null },
      { line: 2, sessionId: 'ses_secret', edit: 0 },
    ]);
    expect(JSON.stringify(answer)).not.toContain('never recorded');
  });

  test('blame says the same of any file that no session edited, whether or not it exists', async () => {
    for (const path of [unrelated, join(folder, 'absent')]) {
      expect(await server.call('blame', { path })).toMatchObject({ lines: [], edits: [] });
    }
  });

  test.each([
    ['blame', { path: settings }, 'contents'],
    ['blame', { path: settings }, 'text'],
    ['token_usage', {}, 'prices'],
  ])('%s with %j refuses %s', async (name, input, field) => {
    await expect(server.call(name, { ...input, [field]: unrelated })).rejects.toThrow(`Unrecognized key: "${field}"`);
  });
});

describe('bounds', () => {
  test.each([
    ['list_sessions', {}, 'sessions', 204],
    ['session_transcript', { session_id: 'ses_long' }, 'messages', 120],
    ['session_get', { session_id: 'ses_long', aggressiveness: 0 }, 'conversation', 120],
    ['session_story', { session_id: 'ses_long' }, 'turns', 60],
  ])('%s comes in pages that lead to the rest', async (name, input, list, total) => {
    const items = [];
    let pages = 0;
    for (let offset = 0; !Number.isNaN(offset); pages++) {
      const { more, ...page } = await server.call(name, { ...input, limit: 0, offset });
      expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThanOrEqual(MOST_BYTES);
      items.push(...page[list]);
      offset = Number(/offset (\d+)/.exec(more)?.[1]);
    }
    expect(pages).toBeGreaterThan(1);
    expect(items).toHaveLength(total);
    expect(items.at(-1)).not.toEqual(items[0]);
  });

  test('a text too long for any page is cut, and the answer says so', async () => {
    const { more, messages } = await server.call('session_transcript', { session_id: 'ses_huge' });
    expect(messages[1].parts[0].output).toMatch(/^(line\n)+.*…$/);
    expect(JSON.stringify(messages).length).toBeLessThan(MOST_BYTES);
    expect(more).toContain('Texts were cut');
  });

  test('a search says when there may be more', async () => {
    expect((await server.call('search', { query: 'filler', limit: 3 })).more).toContain('Raise the limit');
    expect((await server.call('search', { query: 'filler', limit: 0 })).more).toContain('Narrow the query');
    expect((await server.call('search', { query: 'marmoset' })).more).toBeUndefined();
  });
});

describe('failures', () => {
  test.each([
    ['session_get', { session_id: 'ses_absent' }, 'No session has the id ses_absent.'],
    ['session_get', { sessionId: 'ses_long' }, 'The inputs are: session_id,'],
    ['session_get', { session_id: 'ses_long', aggressiveness: 7 }, 'aggressiveness: Too big'],
    ['grep', { pattern: '(' }, 'not a valid regular expression'],
    ['list_sessions', { project: 'nowhere' }, 'No project is called "nowhere"'],
    ['subscribe_session', { session_id: 'ses_long', cursor: 'made up' }, 'The cursor is not one'],
  ])('%s with %j is a tool error that gives the cause', async (name, input, cause) => {
    await expect(server.call(name, input)).rejects.toThrow(cause);
  });

  test('null stands for an input that was left out', async () => {
    expect((await server.call('list_sessions', { project: null, limit: null })).sessions).toHaveLength(20);
  });

  test('a damaged row is a warning, each time', async () => {
    for (const tool of ['session_get', 'session_story']) {
      expect((await server.call(tool, { session_id: 'ses_damaged' })).warnings.join()).toContain('Skipped 1 row');
    }
  });

  test('with no history the server starts, and says where it looked', async () => {
    const empty = await serverOn(folder);
    await expect(empty.call('list_sessions')).rejects.toThrow(`No OpenCode history was found. Looked in ${folder}`);
  });
});

test('servers that build one cache at the same time give the same answer', async () => {
  const { flags, env } = cliOn(history.dataDir);
  const servers = await Promise.all([1, 2, 3].map(() => connect([...flags, '--project', 'all'], { env })));
  const answers = await Promise.all(servers.map(({ call, close }) => call('token_usage').finally(close)));
  for (const answer of answers) expect(answer.total.cost).toBe(62);
});

test('the server and its engine end when standard input closes, even during a call', async () => {
  const child = cliOn(history.dataDir).start('mcp');
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const call = (id, timeout) =>
    send({
      id,
      method: 'tools/call',
      params: { name: 'subscribe_session', arguments: { session_id: 'ses_long', timeout } },
    });
  const clientInfo = { name: 'old client', version: '1' };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-03-26', capabilities: {}, clientInfo } });
  await replies.next();
  call(2, 3600);
  call(3, 0);
  expect(JSON.parse((await replies.next()).value)).toMatchObject({
    id: 3,
    result: { structuredContent: { state: 'idle' } },
  });
  child.stdin.end();
  child.stderr.resume();
  // The engine shares standard error, so this waits for it too.
  expect(await once(child, 'close')).toEqual([0, null]);
});
