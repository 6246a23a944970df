// A real SQLite connection writes while the server follows.
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { serverOn } from '../../support/mcp-server';
import { command, literal, WrittenHistory } from '../../support/written-history';

const GOES_ON = { finish: 'tool-calls' };
const PATIENCE = { timeout: 30_000 };
const textsOf = ({ events }) => events.map(({ text }) => text);

describe.each(['1.x', '2.x'])('%s', (release) => {
  const history = new WrittenHistory(release).save();
  let server;
  beforeAll(async () => void (server = await serverOn(history.dataDir)));

  function subscribe(tool, input, options = {}) {
    const notified = [];
    const answer = server.call(tool, input, {
      ...options,
      onprogress: ({ message }) => notified.push(JSON.parse(message)),
    });
    const until = (count) => vi.waitFor(() => expect(notified).toHaveLength(count), PATIENCE);
    return { notified, answer, until };
  }

  test('a running turn is sent as it is written, masked, and returned when it ends', async () => {
    history.session('ses_a').prompt('ses_a', 'Earlier').reply('ses_a').prompt('ses_a', 'Deploy it').save();
    const { notified, answer, until } = subscribe('subscribe_session', { session_id: 'ses_a' });
    await until(1);
    history.reply('ses_a', { text: 'Trying', calls: [command('deploy --token a1b2c3d4e5f6')], more: GOES_ON }).save();
    await until(3);
    history.reply('ses_a', { text: 'Deployed' }).save();
    const { state, events } = await answer;
    expect(state).toBe('ended');
    expect(textsOf({ events })).toEqual(['Deploy it', 'deploy --token [secret masked]', 'Trying', 'Deployed']);
    expect(notified.slice(0, 3)).toEqual(events.slice(0, 3));
  });

  test('tokens come once for each request, with cache reads and writes', async () => {
    history.session('ses_b').prompt('ses_b', 'Go').reply('ses_b', { cacheWrite: 700, more: GOES_ON }).save();
    const { answer, until } = subscribe('subscribe_tokens', { session_id: 'ses_b' });
    await until(1);
    history.reply('ses_b', { input: 5, cacheRead: 700, cost: 0.25 }).save();
    expect(await answer).toMatchObject({
      state: 'ended',
      events: [
        { input: 100, cacheRead: 0, cacheWrite: 700, cost: 1 },
        { input: 5, cacheRead: 700, cacheWrite: 0, cost: 0.25 },
      ],
    });
  });

  test('a cursor goes on without a gap or a repeat, across limits and rows that change in place', async () => {
    let cursor;
    const next = async (limit?: number) => {
      const answer = await server.call('subscribe_session', { session_id: 'ses_c', timeout: 0, cursor, limit });
      ({ cursor } = answer);
      return [answer.state, ...answer.events.map(({ text, status }) => (status ? `${text} ${status}` : text))];
    };
    const replace = (from, to) => {
      const table = release === '2.x' ? 'session_message' : 'part';
      const change = `data = replace(data, ${literal(from)}, ${literal(to)})`;
      history.sql(`UPDATE ${table} SET ${change} WHERE session_id = 'ses_c'`).touch('ses_c').save();
    };
    const slow = (status) => `"status":"${status}","input":{"command":"slow"}`;

    history.session('ses_c').prompt('ses_c', 'Earlier').reply('ses_c').save();
    expect(await next()).toEqual(['idle']);
    history
      .prompt('ses_c', 'Build')
      .reply('ses_c', { text: '', calls: [command('slow'), command('quick')], more: GOES_ON });
    replace(slow('completed'), slow('running'));
    expect(await next(2)).toEqual(['running', 'Build', 'slow running']);
    expect(await next()).toEqual(['running', 'quick completed']);
    expect(await next()).toEqual(['running']);
    replace(slow('running'), slow('completed'));
    history.reply('ses_c', { text: 'Built' }).save();
    expect(await next()).toEqual(['ended', 'slow completed', 'Built']);
    expect(await next()).toEqual(['idle']);
  });

  test('the time limit ends a wait, a cancellation ends a call, and a deletion is an error', async () => {
    history.session('ses_d').prompt('ses_d', 'Hang').save();
    expect(await server.call('subscribe_session', { session_id: 'ses_d', timeout: 0.1 })).toMatchObject({
      state: 'running',
    });

    const controller = new AbortController();
    const cancelled = subscribe(
      'subscribe_session',
      { session_id: 'ses_d', timeout: 3600 },
      { signal: controller.signal },
    );
    const other = subscribe('subscribe_session', { session_id: 'ses_d' });
    await Promise.all([cancelled.until(1), other.until(1)]);
    controller.abort(new Error('Enough'));
    await expect(cancelled.answer).rejects.toThrow('Enough');
    server.errors.length = 0;
    history.reply('ses_d', { more: GOES_ON }).save();
    await other.until(2);
    history.remove('ses_d').save();
    await expect(other.answer).rejects.toThrow('No session has the id ses_d.');
    expect(server.errors).toEqual([]);
  });
});
