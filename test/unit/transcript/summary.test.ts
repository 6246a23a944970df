import { describe, expect, test } from 'vitest';
import { unpackFixture } from '../../support/fixtures';
import { lensOn } from '../../support/lens';
import { command, edit, NOON, WrittenHistory } from '../../support/written-history';
import { exportsOf } from '../opencode/oracles';

// Every release ran the same script, so the same story must come out of each.
describe.each(['json-1.1.65', 'v1-1.19.5', 'v2-2.2.5'])('in %s', (name) => {
  const fixture = unpackFixture(name);
  const { ids } = fixture;
  const lens = lensOn(fixture.dataDir);
  const summaryOf = (scenario) => lens.ask('session-summary', { sessionId: ids[scenario] });

  test('a summary gives the goal, the files and the failures', async () => {
    expect(await summaryOf('fix-total')).toMatchObject({
      goal: { text: 'The cart total ignores quantity. Please fix it.' },
      models: ['sonnet-mock'],
      edited: [{ path: '/home/dev/shop/src/cart.ts', added: 1, removed: 1 }],
      failures: [{ text: expect.stringContaining('(exit 1)') }],
      unfinished: false,
    });
    expect((await summaryOf('tool-errors')).failures).toHaveLength(3);
    expect(await summaryOf('shell-edit')).toMatchObject({ edited: [], changed: ['/home/dev/shop/src/tax.ts'] });
    expect(await summaryOf('empty')).toMatchObject({ turns: [], cost: 0, duration: 0, unfinished: false });
  });

  test('a summary gives todos, plans and the cost of subagents', async () => {
    const child = exportsOf(fixture).find(({ info }) => info.parentID === ids.subagent);
    const cost = child.messages.reduce((sum, message) => sum + ((message.info ?? message).cost ?? 0), 0);
    expect((await summaryOf('subagent')).subagents).toMatchObject([
      { id: child.info.id, cost: expect.closeTo(cost, 9) },
    ]);
    expect((await summaryOf('discount')).todos).toHaveLength(3);
    expect((await summaryOf('plan')).plans).toHaveLength(1);
  });

  test('undone and inherited turns show, but their edits are not counted', async () => {
    expect(await summaryOf('revert-staged')).toMatchObject({
      edited: [],
      turns: [{ undone: false }, { undone: true }],
    });
    expect(await summaryOf('fork')).toMatchObject({
      goal: { text: expect.stringMatching(/^Also guard/) },
      failures: [],
      turns: [{ inherited: true, cost: 0 }, { inherited: false }],
    });
  });

  test.each([
    ['qa', ['answered', 'answered']],
    ['plan', ['read cart.ts', 'edited checkout.ts']],
    ['discount', ['read 2 files, edited 3 files']],
    ['subagent', ['started 1 subagent']],
    ['tool-errors', ['read cart.ts, 3 calls failed']],
    ['provider-errors', ['answered', 'answered', 'provider error']],
    ['compaction', ['answered', 'compacted', 'answered']],
    ['shell-edit', ['ran 2 commands']],
  ])('each turn of %s has its account', async (scenario, accounts) => {
    expect((await summaryOf(scenario)).turns.map(({ account }) => account)).toEqual(accounts);
  });

  test('facts tell errors from interruptions, and name the source of a fork', async () => {
    const { facts } = await lens.ask('session-facts', {});
    const having = (test) => Object.keys(ids).filter((scenario) => test(facts.get(ids[scenario]) ?? {}));
    expect(having(({ endedInError }) => endedInError)).toEqual(['provider-errors']);
    expect(having(({ isFork }) => isFork)).toEqual(['fork']);
    expect(having(({ unfinished }) => unfinished)).toEqual([]);
    expect(facts.get(ids.fork)).toMatchObject({ forkSource: ids['fix-total'], errors: 0, files: 1 });
    expect(facts.get(ids.discount)).toMatchObject({ files: 3, added: 8, removed: 2 });
  });
});

test.each([
  ['tests failed then passed', [command('npm test', '', 1), command('npm test')]],
  ['edited a.ts and b.ts, tests failed', [edit('a.ts'), edit('b.ts'), command('cd api && pytest -q', '', 1)]],
  ['ran 2 commands', [command('ls tests'), command('test -f a.ts')]],
  ['1 call failed', [{ ...edit('a.ts'), error: 'Not found' }]],
])('a turn is told as "%s"', async (account, calls) => {
  const history = new WrittenHistory('2.x').session('s').prompt('s', 'Go').reply('s', { calls }).save();
  expect((await lensOn(history.dataDir).ask('session-summary', { sessionId: 's' })).turns).toMatchObject([{ account }]);
});

test("injected text is neither a turn nor an untitled session's first prompt", async () => {
  const history = new WrittenHistory('1.x').session('s', { title: 'New session - 2026-06-15T12:00:00.000Z' });
  history.row('s', 'user', { role: 'user' }, { parts: [{ type: 'text', text: 'Reminder', synthetic: true }] });
  const lens = lensOn(history.prompt('s', 'My own words').save().dataDir);
  expect((await lens.ask('session-summary', { sessionId: 's' })).turns).toMatchObject([{ prompt: 'My own words' }]);
  expect((await lens.ask('session-facts', {})).facts.get('s')).toMatchObject({
    firstPrompt: 'My own words',
    unfinished: true,
  });
});

test('a 1.x fork of a fork names its nearest source, and stays a fork when that is deleted', async () => {
  const history = new WrittenHistory('1.x').session('a').reply('a');
  history
    .fork('a', 'b', NOON + 60_000)
    .reply('b')
    .fork('b', 'c', NOON + 120_000)
    .remove('a')
    .save();
  const { facts } = await lensOn(history.dataDir).ask('session-facts', {});
  expect(facts.get('b')).toMatchObject({ isFork: true, forkSource: undefined });
  expect(facts.get('c')).toMatchObject({ isFork: true, forkSource: 'b' });
});
