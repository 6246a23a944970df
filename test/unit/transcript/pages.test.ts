import { describe, expect, test } from 'vitest';
import { lensOn } from '../../support/lens';
import { command, WrittenHistory } from '../../support/written-history';

const LONG_OUTPUT = 'A line of output\n'.repeat(10_000);

describe.each(['1.2', '1.x', '2.x'])('in %s', (release) => {
  function start() {
    const history = new WrittenHistory(release).session('s').prompt('s', 'Build it', { id: 'm1' });
    history.reply('s', { id: 'm2', calls: [command('make', LONG_OUTPUT)] }).reply('s', { id: 'm3' });
    const lens = lensOn(history.save().dataDir);
    return { history, ask: (query, question = {}) => lens.ask(query, { sessionId: 's', ...question }) };
  }

  test('the outline lists messages again only once they change', async () => {
    const { history, ask } = start();
    const { revision, messageIds } = await ask('transcript-outline');
    expect(messageIds).toEqual(['m1', 'm2', 'm3']);
    history.session('other').prompt('other', 'Elsewhere').save();
    expect((await ask('transcript-outline', { knownRevision: revision })).messageIds).toBeUndefined();
    history.prompt('s', 'Again', { id: 'm4' }).save();
    expect((await ask('transcript-outline', { knownRevision: revision })).messageIds).toEqual([...messageIds, 'm4']);
  });

  test('a page holds the messages asked for, in order, and defers long output', async () => {
    const { ask } = start();
    expect((await ask('transcript-page', { messageIds: ['m3', 'gone', 'm2'] })).messages).toMatchObject([
      { id: 'm2', speaker: true, deferred: [0], parts: [{ title: 'make', output: '' }, { text: 'Done.' }] },
      { id: 'm3', speaker: false, deferred: [] },
    ]);
    expect((await ask('transcript-message', { messageId: 'm2' })).message.parts[0].output).toBe(LONG_OUTPUT);
    await expect(ask('transcript-message', { messageId: 'gone' })).rejects.toThrow('no longer exists');
  });

  test('a transcript can be read from an offset', async () => {
    const answer = await start().ask('session-transcript', { offset: 1, limit: 1 });
    expect(answer).toMatchObject({ total: 3, messages: [{ id: 'm2' }] });
  });
});

test('2.x paths start from the folder that the session was in at the time', async () => {
  const moved = { location: { directory: '/work/new' }, previous: { location: { directory: '/work/old' } } };
  const calls = [{ tool: 'read', input: { path: 'a.ts' } }];
  const history = new WrittenHistory('2.x').session('s', { directory: '/work/new' });
  history.reply('s', { calls }).row('s', 'location-switched', moved).reply('s', { calls }).save();
  const { messages } = await lensOn(history.dataDir).ask('session-transcript', { sessionId: 's' });
  expect(messages.map(({ parts: [{ path, text }] }) => path ?? text)).toEqual([
    '/work/old/a.ts',
    'Moved to /work/new',
    '/work/new/a.ts',
  ]);
});
