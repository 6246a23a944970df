import { createPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { lensOn } from '../../support/lens';
import { command, WrittenHistory } from '../../support/written-history';

const started = (release = '2.x') => new WrittenHistory(release).session('s').prompt('s', 'Go');
const ask = (history, name, question = { sessionId: 's' }) => lensOn(history.save().dataDir).ask(name, question);
const lastPart = async (history) => (await ask(history, 'session-transcript')).messages.at(-1).parts[0];

describe('a command', () => {
  test.each([
    ['2.x', { timeout: true }, 'failed', 'tests failed'],
    ['2.x', { signal: 'SIGKILL' }, 'failed', 'tests failed'],
    ['2.x', { killed: true, exit: 0 }, 'failed', 'tests failed'],
    ['2.x', { status: 'running' }, 'running', 'answered'],
    ['2.x', { exit: 0 }, 'completed', 'tests passed'],
    ['1.x', { exit: null }, 'failed', 'tests failed'],
    ['1.x', {}, 'completed', 'tests passed'],
  ])('in %s with %o is %s', async (release, metadata, status, account) => {
    const history = started(release).reply('s', { calls: [{ ...command('npm test'), metadata }] });
    expect(await lastPart(history)).toMatchObject({ status });
    expect((await ask(history, 'session-summary')).turns).toMatchObject([{ account }]);
  });

  test.each([
    ['timeout', 'Timed out'],
    ['killed', 'Killed'],
  ])("of the user's with status %s failed", async (status, error) => {
    const history = started().row('s', 'shell', { command: 'sleep 999', status });
    expect(await lastPart(history)).toMatchObject({ status: 'failed', error });
  });
});

test('a script that failed still has its edits in history, diffs and blame', async () => {
  const path = '/work/shop/tax.ts';
  const first = 'export const standardRate = 0.2;\nexport const reducedRate = 0.05;\n';
  const second = first.replace('reducedRate = 0.05', 'lowerRate = 0.07');
  const files = [
    { file: 'tax.ts', status: 'added', additions: 2, deletions: 0, patch: createPatch('tax.ts', '', first) },
    { file: 'tax.ts', status: 'modified', additions: 1, deletions: 1, patch: createPatch('tax.ts', first, second) },
    { file: 'big.ts', status: 'modified' },
  ];
  const calls = [{ tool: 'execute', input: { code: 'run()' }, metadata: { error: true, files } }];
  const history = started().reply('s', { id: 'm', calls });

  expect(await ask(history, 'session-summary')).toMatchObject({
    failures: [{ messageId: 'm' }],
    edited: [{ path, added: 3, removed: 1 }, { path: '/work/shop/big.ts' }],
  });
  expect((await ask(history, 'file-history', { path })).edited).toMatchObject([{ id: 's' }]);
  const whole = { path, before: '', after: second, isWhole: true };
  expect((await ask(history, 'session-diff')).files).toMatchObject([{ isWhole: false }, whole]);
  expect(await ask(history, 'edit-diff', { sessionId: 's', messageId: 'm', part: 0, path })).toMatchObject(whole);
  expect((await ask(history, 'blame', { path, text: second })).lines).toMatchObject([
    { sessionId: 's' },
    { sessionId: 's' },
  ]);
});

test('an edit too tangled to compare claims no line', async () => {
  const path = '/work/shop/list.ts';
  const lines = Array.from({ length: 3000 }, (_, index) => `export const item${index} = ${index};`);
  const hunk = [...lines.toReversed().map((line) => `-${line}`), ...lines.map((line) => `+${line}`)];
  const diff = `--- a\n+++ b\n@@ -1,3000 +1,3000 @@\n${hunk.join('\n')}\n`;
  const history = started('1.x').reply('s', {
    calls: [{ tool: 'edit', input: { filePath: path }, metadata: { diff } }],
  });
  const blamed = await ask(history, 'blame', { path, text: lines.join('\n') });
  expect(blamed.lines.filter(({ sessionId }) => sessionId)).toEqual([]);
});

describe('a turn that stops at a tool call', () => {
  const more = { finish: 'tool-calls' };
  const isUnfinished = async (history) => (await ask(history, 'session-summary')).unfinished;

  test('has ended once 2.x is idle', async () => {
    const history = started().reply('s', { calls: [command('ls')], more });
    expect(await isUnfinished(history)).toBe(true);
    expect(await isUnfinished(history.row('s', 'idle', { outcome: 'succeeded' }))).toBe(false);
    expect(await isUnfinished(history.prompt('s', 'Again'))).toBe(true);
  });

  test.each([
    ['.', false],
    [' with the following feedback: use git', true],
  ])('in 1.x, after a refusal that ends in "%s"', async (end, unfinished) => {
    const error = `The user rejected permission to use this specific tool call${end}`;
    expect(await isUnfinished(started('1.x').reply('s', { calls: [{ ...command('rm x'), error }], more }))).toBe(
      unfinished,
    );
  });
});

test('an attachment that is stored apart says so', async () => {
  const files = [{ name: 'shot.png', mime: 'image/png', uri: `media:${'ab'.repeat(32)}` }];
  const { content } = await ask(started().row('s', 'user', { text: 'See', files }), 'export');
  expect(content).toContain('`shot.png` (its content is stored apart');
});

test('a goal is found after system rows', async () => {
  const history = new WrittenHistory('2.x').session('s');
  for (const text of ['a', 'b', 'c']) history.row('s', 'system', { text });
  history.prompt('s', 'Fix the cart');
  for (let step = 0; step < 5; step++) history.reply('s');
  expect((await ask(history, 'project-context', {})).sessions).toMatchObject([{ goal: 'Fix the cart' }]);
});

test("a brief does not take a 1.x compaction's summary for the answer", async () => {
  const history = started('1.x')
    .reply('s', { text: 'Fixed' })
    .reply('s', { text: 'So far', more: { summary: true } });
  expect((await ask(history, 'session-context')).content).toContain('**Answered:**\n\nFixed');
});

test('an export lets no direction override through', async () => {
  const history = started().reply('s', { text: 'a\u202eb', calls: [command('echo \u202e', '\u2066')] });
  expect((await ask(history, 'export')).content).not.toMatch(/[\u202e\u2066]/);
});

test('grep shows the line for a match that has no width', async () => {
  const history = started().prompt('s', 'one\na zebra and three owls').prompt('s', 'three');
  const { hits } = await ask(history, 'grep', { pattern: '(?=.*three)(?=.*zebra)', regex: true });
  expect(hits).toMatchObject([{ snippet: expect.stringContaining('a zebra and three owls') }]);
});
