// How the command behaves towards shells and pipes.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { cliOn } from '../../support/cli';
import { CLI } from '../../support/mcp-client';
import { temporaryFolder } from '../../support/temporary';
import { WrittenHistory } from '../../support/written-history';

const LONG = 'Far more than a pipe holds.\n'.repeat(50_000);
const history = new WrittenHistory('1.x')
  .session('ses_long', { title: 'Long \x9b2J' })
  .prompt('ses_long', LONG)
  .session('ses_damaged')
  .row('ses_damaged', 'user', '{not json')
  .save();
const { run, start, env, flags } = cliOn(history.dataDir);

describe.concurrent('exit codes', () => {
  test.each([
    [['--help'], 0, ''],
    [['grep', 'absent'], 0, 'warning: Skipped 1 row'],
    [['list-session'], 2, 'Did you mean list-sessions?'],
    [['list-sessions', '--limit', 'many'], 2, 'It is not a number.'],
    [['session-get'], 2, "missing required argument 'session-id'"],
    [['session-get', 'ses_absent', '--json'], 2, 'error: No session has the id ses_absent.'],
  ])('%j gives %i', async (args, code, message) => {
    expect(await run(...args)).toMatchObject({ code, stderr: expect.stringContaining(message) });
  });

  test('a folder without history gives 1, and nothing on standard output', async () => {
    const stderr = expect.stringContaining('No OpenCode history was found.');
    expect(await cliOn(temporaryFolder()).run('list-sessions', '--json')).toEqual({ code: 1, stdout: '', stderr });
  });
});

describe.concurrent('pipes', () => {
  test('get all of a long answer, with control characters escaped', async () => {
    const { stdout } = await run('session-transcript', 'ses_long', '--json');
    expect(stdout).not.toContain('\x9b');
    expect(JSON.parse(stdout)).toMatchObject({
      session: { title: 'Long \x9b2J' },
      messages: [{ parts: [{ text: LONG }] }],
    });
  });

  test('may be closed early', async () => {
    const child = start('session-transcript', 'ses_long');
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
  });
});

describe.concurrent('a subscription', () => {
  function follow() {
    const live = new WrittenHistory('1.x').session('ses_a').prompt('ses_a', 'Go').save();
    const child = cliOn(live.dataDir).start('subscribe-session', 'ses_a');
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    return { live, child, exited: once(child, 'exit'), next: async () => JSON.parse((await lines.next()).value) };
  }

  test('prints a line of JSON for each event as it comes, then its cursor', async () => {
    const { live, exited, next } = follow();
    expect(await next()).toMatchObject({ type: 'prompt', text: 'Go' });
    live.reply('ses_a').save();
    expect(await next()).toMatchObject({ type: 'reply', text: 'Done.' });
    expect(await next()).toMatchObject({ type: 'end', state: 'ended', cursor: expect.any(String) });
    expect(await exited).toEqual([0, null]);
  });

  test('stops at Ctrl+C', async () => {
    const { child, exited, next } = follow();
    await next();
    child.kill('SIGINT');
    expect(await exited).toEqual([null, 'SIGINT']);
  });
});

test.runIf(process.platform === 'linux')('a terminal gets progress, and colour unless NO_COLOR is set', () => {
  const line = [process.execPath, CLI, 'list-sessions', '--changes', ...flags].map((word) => `'${word}'`).join(' ');
  const inTerminal = (more = {}) =>
    execFileSync('script', ['-qec', line, '/dev/null'], {
      env: { ...env, TERM: 'xterm-256color', ...more },
    }).toString();
  const first = inTerminal();
  expect(first).toContain('Indexing: 0 of 2 sessions');
  expect(first).toContain('\x1b[1mId');
  expect(inTerminal({ NO_COLOR: '1' })).not.toContain('\x1b[1m');
});
