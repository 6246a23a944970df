import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { provideMeaningModel } from '../../../scripts/support/meaning-model';
import { print } from '../../../src/cli/print';
import type { Question } from '../../../src/queries/catalogue';
import { wordsOf } from '../../../src/shared/words';
import { type Layout, LAYOUTS } from '../../support/scripted-history';
import { scripted } from '../../support/scripted-lens';

const from = await provideMeaningModel();
const PARAPHRASE = 'the time the socket kept dropping';
const SOCKET = ['WebSocket disconnects', 'Our websocket connection closes every few minutes'] as const;
const ANSWER = 'A proxy was ending idle connections, so I added a heartbeat.';

async function enabled(layout?: Layout) {
  const { history, lens, cacheDir } = scripted(layout);
  const socket = history.session({ title: SOCKET[0] }, SOCKET[1], { reply: ANSWER });
  const tax = history.session({ title: 'VAT rounding' }, 'Invoices show a total that is one cent off');
  const theme = history.session({ title: 'Dark theme', directory: '/home/dev/blog' }, 'Add night colours to our pages');
  await lens.ask('enable-semantic', { from });
  const search = async (query: string, more: Partial<Question<'search'>> = {}) => {
    const { hits, warnings } = await lens.ask('search', { query, mode: 'hybrid', ...more });
    expect(warnings).toEqual([]);
    return hits;
  };
  const sessionsFor = async (query: string) => [...new Set((await search(query)).map(({ sessionId }) => sessionId))];
  const shards = () =>
    readdirSync(cacheDir, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.includes('meaning_'))
      .map((name) => readFileSync(join(cacheDir, name), 'latin1'));
  return { history, lens, cacheDir, socket, tax, theme, search, sessionsFor, shards };
}

describe.skipIf(!from)('with the real model', () => {
  test.each(LAYOUTS)('finds a %s session from a paraphrase that shares no word with it', async (layout) => {
    const { socket, search } = await enabled(layout);
    const said = new Set(wordsOf([...SOCKET, ANSWER].join(' ')).map(({ text }) => text));
    expect(wordsOf(PARAPHRASE).filter(({ text }) => said.has(text))).toEqual([]);
    expect(await search(PARAPHRASE, { mode: 'words' })).toEqual([]);
    const hits = await search(PARAPHRASE);
    expect(hits.map(({ snippet }) => snippet)).toContain(SOCKET[1]);
    for (const hit of hits) expect(hit).toMatchObject({ sessionId: socket.id, similarity: expect.any(Number) });
  });

  test.each(['xqzt vbnmk', 'asdfgh qwrtzp', 'banana bread recipe', '香蕉面包'])(
    'finds nothing for %s',
    async (query) => {
      const { history, search } = await enabled();
      history.session({ title: 'zxqv kjhgf' }, '请修复购物车总价的错误，它忽略了商品数量');
      expect(await search(query)).toEqual([]);
    },
  );

  test.each(['closeConnection', '"connection closes early"'])('puts the exact hit for %s first', async (query) => {
    const { history, search } = await enabled();
    const exact = history.session({}, 'Tidy the invoice printer', {
      reasoning: 'Paper, ink and margins. In closeConnection the connection closes early.',
    });
    const [first, ...rest] = await search(query);
    expect(first).toMatchObject({ sessionId: exact.id, kind: 'reasoning' });
    expect(first).not.toHaveProperty('similarity');
    if (query.includes(' ')) expect(rest.map(({ snippet }) => snippet)).toContain(SOCKET[1]);
  });

  test('lists a passage once if words find it too, and keeps to the limits', async () => {
    const { search } = await enabled();
    const prompts = (await search('websocket closes')).filter(({ snippet }) => snippet === SOCKET[1]);
    expect(prompts.map(({ similarity }) => similarity)).toEqual([undefined]);
    expect((await search(PARAPHRASE)).length).toBeGreaterThan(1);
    expect(await search(PARAPHRASE, { limit: 1 })).toHaveLength(1);
    expect(await search(PARAPHRASE, { perSession: 1 })).toHaveLength(1);
  });

  test('keeps room for meaning when words alone would fill the list', async () => {
    const { history, socket, search } = await enabled();
    for (let count = 0; count < 5; count++) history.session({}, 'Go', { reasoning: 'The socket kept dropping' });
    const hits = await search('socket dropping', { limit: 5 });
    expect(hits.map(({ sessionId }) => sessionId === socket.id)).toEqual([false, false, false, false, true]);
  });

  test('applies filters and exclusions', async () => {
    const { history, socket, search, sessionsFor } = await enabled();
    history.now = Date.UTC(2026, 5, 1);
    const other = history.session(
      { directory: '/home/dev/chat', agent: 'plan', model: { id: 'gpt-5' } },
      'Clients lose their TCP connection at random',
      { calls: [{ kind: 'read', file: 'src/transport.ts', lines: ['x'] }] },
    );
    for (const filter of ['project:chat', 'agent:plan', 'model:gpt', 'after:2026-03-01', 'file:transport.ts'])
      expect(await sessionsFor(`${PARAPHRASE} ${filter}`), filter).toEqual([other.id]);
    for (const filter of ['project:shop', 'before:2026-03-01', 'role:title', '-tcp'])
      expect(await sessionsFor(`${PARAPHRASE} ${filter}`), filter).toEqual([socket.id]);
    expect((await search(`${PARAPHRASE} role:user`)).map(({ kind }) => kind)).toEqual(['prompt', 'prompt']);
    expect(await search(`${PARAPHRASE} is:error`)).toEqual([]);
  });

  test("counts a fork's copy once, and in the fork when the original has gone", async () => {
    const { history, socket, sessionsFor } = await enabled();
    const fork = history.fork(socket);
    expect(await sessionsFor(PARAPHRASE)).toEqual([socket.id]);
    history.remove(socket);
    expect(await sessionsFor(PARAPHRASE)).toEqual([fork.id]);
  });

  test('follows new turns, new titles and deletions, down to the disk', async () => {
    const { history, lens, socket, tax, theme, sessionsFor, shards } = await enabled();
    expect(await sessionsFor('users cannot sign in')).toEqual([]);
    history.say(tax, 'Login fails with a wrong password error');
    expect(await sessionsFor('users cannot sign in')).toEqual([tax.id]);
    history.save({ ...theme, title: 'Shrink huge photos' });
    expect(await sessionsFor('compress large images')).toEqual([theme.id]);

    expect(shards().join()).toContain(socket.id);
    expect(shards().join()).not.toContain('websocket');
    history.remove(socket);
    expect(await sessionsFor(PARAPHRASE)).toEqual([]);
    await lens.settle();
    expect(shards().join()).toContain(tax.id);
    expect(shards().join()).not.toContain(socket.id);
  });

  test('finds similar sessions, but not its own subagents or unrelated ones', async () => {
    const { history, lens, socket } = await enabled();
    const alike = history.session({ title: 'Socket timeouts' }, 'Clients lose their connection when idle');
    history.session({ title: 'Explore websocket disconnects', parentId: socket.id }, SOCKET[1]);
    expect((await lens.ask('similar-sessions', { sessionId: socket.id })).hits).toMatchObject([
      { sessionId: alike.id, snippet: 'Clients lose their connection when idle' },
    ]);
    expect((await lens.ask('similar-sessions', { sessionId: socket.id, project: 'blog' })).hits).toEqual([]);
  });

  test('marks its hits on the command line', async () => {
    const { lens } = await enabled();
    expect(print('enable-semantic', await lens.ask('enable-semantic', {}))).toContain('is on, with Xenova');
    const found = await lens.ask('search', { query: PARAPHRASE, mode: 'hybrid' });
    expect(print('search', found)).toContain(`(by meaning) ${SOCKET[1]}`);
  });

  test('turns off without a trace, and on again', async () => {
    const { lens, cacheDir, socket, sessionsFor, shards } = await enabled();
    await lens.ask('maintain-cache', {});
    expect(shards()).toHaveLength(1);
    await lens.ask('disable-semantic', {});
    await lens.ask('maintain-cache', {});
    expect([shards(), readdirSync(join(cacheDir, 'models'))]).toEqual([[], []]);
    expect((await lens.ask('search', { query: PARAPHRASE, mode: 'hybrid' })).hits).toEqual([]);
    await lens.ask('enable-semantic', { from });
    expect(await sessionsFor(PARAPHRASE)).toEqual([socket.id]);
    expect(shards()).toHaveLength(1);
  });
});
