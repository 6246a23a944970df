import { beforeAll, expect, test } from 'vitest';
import { serverOn } from '../../support/mcp-server';
import { command, edit, NOON, WrittenHistory } from '../../support/written-history';

const cart = edit('/work/shop/cart.ts');
const failing = (line) => command('npm test', `> shop\nTypeError at cart.ts:${line}\nDone in ${line}s`, 1);
const CALLS = {
  ses_fixed: [failing(3), cart, failing(14), edit('/work/shop/tax.ts'), command('npx vitest run')],
  ses_flaky: [failing(3), command('npm test'), command('grep a b', '', 1), command('grep c d', '', 1)],
  ses_stuck: [command('curl db'), command('curl db'), command('curl db'), cart, command('curl db')],
  ses_churn: [1, 2, 3, 4].map((step) => edit('/work/shop/cart.ts', 'old', `try ${step}`)),
};
let server;

beforeAll(async () => {
  const history = new WrittenHistory('1.x');
  for (const [id, calls] of Object.entries(CALLS)) history.session(id).prompt(id, 'Fix it').reply(id, { calls });
  history.fork('ses_fixed', 'ses_fork', NOON + 60_000);
  history
    .session('ses_decided')
    .prompt('ses_decided', 'Store the cart')
    .reply('ses_decided', { text: `${'Looking around. '.repeat(200)}I chose SQLite because it is one file. More.` })
    .reply('ses_decided', { text: 'Stored.' });
  server = await serverOn(history.save().dataDir);
});

test.each([
  [
    'ses_fixed',
    [
      { type: 'fail-fix-pass', subject: 'npx vitest run', count: 2, files: ['cart.ts', 'tax.ts'] },
      { type: 'repeated-error', subject: 'TypeError at cart.ts:3', count: 2 },
    ],
  ],
  ['ses_flaky', []],
  ['ses_stuck', [{ type: 'retry-loop', subject: 'bash: curl db', count: 3 }]],
  ['ses_churn', [{ type: 'repeated-edit', subject: 'cart.ts', count: 4 }]],
  ['ses_fork', []],
])('the patterns of %s', async (id, patterns) => {
  expect((await server.call('session_patterns', { session_id: id })).patterns).toMatchObject(patterns);
  expect((await server.call('session_story', { session_id: id })).patterns).toMatchObject(patterns);
});

test('a decision outlasts the remarks around it', async () => {
  expect((await server.call('session_get', { session_id: 'ses_decided', aggressiveness: 0.7 })).conversation).toEqual([
    'User: Store the cart',
    'Assistant: I chose SQLite because it is one file.',
    'Assistant: Stored.',
  ]);
});
