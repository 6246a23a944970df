import { describe, expect, test } from 'vitest';
import { DAY } from '../../../src/shared/format';
import { command, LAYOUTS } from '../../support/scripted-history';
import { scripted } from '../../support/scripted-lens';

const snippetsOf = ({ hits }) => hits.map(({ snippet }) => snippet);
const sessionsOf = ({ hits }) => hits.map(({ sessionId }) => sessionId);

test('titles come first, then prompts, replies, reasoning and tool calls', async () => {
  const { history, lens } = scripted();
  history.session({ title: 'otter' }, 'otter', { reasoning: 'otter', reply: 'otter', calls: [command('otter')] });
  const { hits } = await lens.ask('search', { query: 'otter' });
  expect(hits.map(({ kind }) => kind)).toEqual(['title', 'prompt', 'reply', 'reasoning', 'tool']);
});

test('more mentions, a shorter text and the whole word each rank higher', async () => {
  const { history, lens } = scripted();
  const best = ['otter otter swims', 'otter swims here', `otter ${'swims '.repeat(9)}here`];
  for (const prompt of [...best, 'heron stands here', 'herons stand here']) history.session({}, prompt);
  expect(snippetsOf(await lens.ask('search', { query: 'otter' }))).toEqual(best);
  expect(snippetsOf(await lens.ask('search', { query: 'heron' }))).toEqual(['heron stands here', 'herons stand here']);
});

test('the rarer of two words counts for more', async () => {
  const { history, lens } = scripted();
  for (const prompt of ['rare rare usual', 'rare usual usual', 'usual', 'usual', 'usual']) history.session({}, prompt);
  expect(snippetsOf(await lens.ask('search', { query: '"rare" "usual"' }))).toEqual([
    'rare rare usual',
    'rare usual usual',
  ]);
});

test('recent work and this workspace are lifted above a slightly better match', async () => {
  const { history, lens } = scripted();
  history.now = Date.now() - 400 * DAY;
  const best = history.session({}, 'the otter swims in the river');
  const nearby = history.session({ directory: '/home/dev/blog' }, 'the otter swims in the wide cold river');
  history.now = Date.now() - 10 * DAY;
  const recent = history.session({}, 'the otter swims in the wide cold river');
  expect(sessionsOf(await lens.ask('search', { query: 'otter' }))).toEqual([recent.id, best.id, nearby.id]);
  expect(sessionsOf(await lens.ask('search', { query: 'otter', near: ['/home/dev/blog'] }))[0]).toBe(nearby.id);
});

test('limits apply in all and per session, and titles leave room for what was said', async () => {
  const { history, lens } = scripted();
  for (let count = 0; count < 5; count++)
    history.session({ title: 'otter' }, 'otter', { reply: 'otter' }, { reply: 'otter' });
  const kindsOf = async (limits) =>
    (await lens.ask('search', { query: 'otter', ...limits })).hits.map(({ kind }) => kind);
  expect(await kindsOf({ limit: 4 })).toEqual(['title', 'title', 'prompt', 'prompt']);
  expect(await kindsOf({ limit: 0 })).toHaveLength(20);
  expect(await kindsOf({ limit: 0, perSession: 3 })).toHaveLength(15);
});

describe.each(LAYOUTS)('forks in %s', (layout) => {
  test('a copied message is found once: in its source, or else in the oldest fork', async () => {
    const { history, lens } = scripted(layout);
    const source = history.session({}, 'otter');
    const [older, newer] = [history.fork(source), history.fork(source)];
    history.say(newer, 'otter');
    const expectIn = async (...sessions) => {
      const expected = sessions.map(({ id }) => id);
      expect(sessionsOf(await lens.ask('search', { query: 'otter' }))).toEqual(expected);
      expect(sessionsOf(await lens.ask('grep', { pattern: 'otter' }))).toEqual(expected);
    };
    await expectIn(newer, source);
    history.remove(source);
    await expectIn(newer, older);
  });
});

test('before the index is built, a partial search finds titles and says how far it has got', async () => {
  const { history, lens } = scripted();
  history.session({ title: 'otter' }, 'otter');
  const question = { query: 'otter', partial: true };
  expect(await lens.ask('search', question)).toMatchObject({ hits: [{ kind: 'title' }], searched: 0, total: 1 });
  await expect
    .poll(() => lens.ask('search', question), { timeout: 30_000 })
    .toMatchObject({ hits: [{ kind: 'title' }, { kind: 'prompt' }], searched: 1, total: 1 });
});

test('a cancelled search is rejected', async () => {
  const { history, lens } = scripted();
  history.session({}, 'otter');
  await lens.ask('search', { query: 'otter' });
  await expect(lens.ask('search', { query: 'otter' }, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/i);
});
