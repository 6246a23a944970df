import { describe, expect, test } from 'vitest';
import { fileCalls } from '../../support/file-calls';
import { command, LAYOUTS } from '../../support/scripted-history';
import { scripted } from '../../support/scripted-lens';

const FAILURE = `FAIL src/cart.test.ts
TypeError: Cannot read properties of undefined (reading 'qty') at src/cart.ts:12:5
    at total (/home/dev/shop/src/cart.ts:12:5)`;

describe.each(LAYOUTS)('%s', (layout) => {
  const edit = (path: string) => fileCalls(layout).edit(path, 'old\n', 'old', 'new');
  const stepsOf = (...calls) => calls.map((call) => ({ calls: [call] }));
  const summary = ({ steps }) => steps.map(({ kind, title }) => `${kind} ${title}`);

  test.each([
    ['the whole output', FAILURE],
    ['one line', "Cannot read properties of undefined (reading 'qty')"],
    ['a coloured copy with Windows line endings', `\x1b[31m${FAILURE.replaceAll('\n', '\x1b[0m\r\n\x1b[31m')}`],
    ['another run', "TypeError: Cannot read properties of undefined (reading 'qty') at lib/order.ts:98:1"],
    [
      'another run, under a heading that history shares with other failures',
      "FAIL src/order.test.ts\nTests failed\nTypeError: Cannot read properties of undefined (reading 'qty')",
    ],
  ])('%s finds the edits and the passing run that followed', async (_, selection) => {
    const { history, lens } = scripted(layout);
    const fixed = history.session(
      {},
      'Fix it.',
      ...stepsOf(edit('before.ts'), command('npm test', FAILURE, 1), edit('src/cart.ts'), command('ls')),
      ...stepsOf(command('npm test', 'Tests failed', 1), edit('src/item.ts'), command('npm test'), edit('after.ts')),
    );
    const { hits } = await lens.ask('past-fixes', { selection });
    expect(hits).toMatchObject([{ sessionId: fixed.id, failed: true, snippet: expect.stringContaining('qty') }]);
    expect(summary(hits[0])).toEqual(['edit src/cart.ts', 'edit src/item.ts', 'pass npm test']);
  });

  test('an error pasted into a prompt is followed to the next passing tests', async () => {
    const { history, lens } = scripted(layout);
    history.session({}, `I get this:\n${FAILURE}`, ...stepsOf(edit('src/cart.ts'), command('npx vitest run')));
    const { hits } = await lens.ask('past-fixes', { selection: FAILURE });
    expect(hits.map(summary)).toEqual([['edit src/cart.ts', 'pass npx vitest run']]);
  });

  test('undone edits are not offered as the fix', async () => {
    const { history, lens } = scripted(layout);
    const session = history.session({}, 'Test.', ...stepsOf(command('npm test', FAILURE, 1)));
    history.stageRevert(session, history.say(session, 'Fix.', ...stepsOf(edit('src/cart.ts'), command('npm test'))));
    expect((await lens.ask('past-fixes', { selection: FAILURE })).hits.map(summary)).toEqual([[]]);
  });

  test('an error never seen finds nothing, and a selection with no words is refused', async () => {
    const { history, lens } = scripted(layout);
    history.session({}, 'Test.', ...stepsOf(command('npm test', FAILURE, 1)));
    expect((await lens.ask('past-fixes', { selection: 'RangeError: Invalid array length' })).hits).toEqual([]);
    expect((await lens.ask('past-fixes', { selection: 'x'.repeat(50_000) })).hits).toEqual([]);
    await expect(lens.ask('past-fixes', { selection: '^^^' })).rejects.toThrow('no letters or digits');
  });
});
