// What people read. The history is full of terminal escapes, which must all stay text.
import { expect, test } from 'vitest';
import { print } from '../../../src/cli/print';
import { createProgram } from '../../../src/cli/program';
import { lensOn } from '../../support/lens';
import { useOwnEnvironment } from '../../support/own-environment';
import { command, edit, WrittenHistory } from '../../support/written-history';

const ESCAPES = '\x1b]0;owned\x07\x1b[2J\x9b2J\b\u202e';
const path = `/work/shop/cart${ESCAPES}.ts`;
const todos = [{ content: `Ship it ${ESCAPES}`, status: 'pending' }];
const calls = [
  command(`npm test ${ESCAPES}`, `TypeError ${ESCAPES}`, 1),
  edit(path, 'old', 'const total = sumOf(items);'),
  command('npm test'),
  { tool: 'todowrite', input: { todos } },
  { tool: `odd${ESCAPES}`, input: {} },
];
const history = new WrittenHistory('1.x')
  .session('ses_a', { title: `Totals ${ESCAPES}` })
  .prompt('ses_a', `Fix the total ${ESCAPES}`)
  .reply('ses_a', { text: `All fixed ${ESCAPES}`, calls, model: `large${ESCAPES}` })
  .session('ses_empty', { title: '价格 ✨', directory: '/work/价格' })
  .save();
const lens = lensOn(history.dataDir);
const printed = async (name, question) => print(name, await lens.ask(name, question));
const session = { sessionId: 'ses_a' };
useOwnEnvironment();

test.each([
  ['list-sessions', { changes: true }, /ses_a .* shop +1 +\+1 −1 +Totals/],
  ['session-get', session, /User: Fix the total[^]*failed with exit 1: TypeError[^]*Shortened from/],
  ['session-synopsis', session, /1 prompt · 1 error[^]*bash +2 +1\n[^]*Edited\ncart/],
  ['session-story', session, /> Fix the total[^]*fail-fix-pass[^]*Last answer\nAll fixed[^]*\[ \] Ship it/],
  ['session-activity', session, /prompt +Fix the total[^]*reply +All fixed/],
  ['tool-journey', { ...session, limit: 2 }, /bash +exit 1 +npm test[^]*2 of 5\. Add --limit 0/],
  ['session-transcript', session, /You .*\nFix the total[^]*\[bash\] npm test/],
  ['session-sentences', session, /Fix the total.*tests failed then passed/],
  ['session-plans', session, /Todos .*\n\[ \] Ship it/],
  ['session-errors', session, /exit 1 +npm test.*: TypeError/],
  ['session-patterns', session, /fail-fix-pass +1 +npm test +cart/],
  ['search', { query: 'fix role:user' }, /ses_a.*\n +prompt +Fix the total/],
  ['agent-search', { query: 'fix role:user' }, /ses_a.*\n +prompt +Fix the total/],
  ['grep', { pattern: 'TypeE' }, /bash +TypeError/],
  ['file-history', { path }, /edited .* ses_a +Totals/],
  ['blame', { path, text: `const total = sumOf(items);\n${ESCAPES}` }, /ses_a .* 1 +const total/],
  ['file-impact', {}, /\+1 −1 +shop +\/work\/shop\/cart/],
  ['recent-files', {}, /\+1 −1 +shop +\/work\/shop\/cart/],
  ['token-usage', {}, /Total +1 +100 +10 .*\$1\.00/],
  ['daily-token-usage', {}, /2026-06-1\d +1 +100/],
  ['productivity', {}, /bash +2 +1 +50%/],
  ['project-context', { project: 'shop' }, /Asked +Fix the total.*\n +Answered +All fixed/],
  ['project-pulse', {}, /shop .*\$1\.00 +Totals/],
])('%s', async (name, question, expected) => {
  const text = await printed(name, question);
  expect(text).toMatch(expected);
  expect(text).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
});

test.each([
  ['session-story', 'No messages.'],
  ['session-activity', 'No events.'],
  ['session-errors', 'No errors.'],
  ['session-plans', 'No plans or todo lists.'],
  ['session-patterns', 'No patterns.'],
])('%s says when there is nothing', async (name, expected) => {
  expect(await printed(name, { sessionId: 'ses_empty' })).toContain(expected);
});

test('columns line up past wide characters', async () => {
  const lines = (await printed('list-sessions', {})).split('\n');
  expect(lines[0]).toMatch(/Project {2}Title$/);
  expect(lines).toContainEqual(expect.stringMatching(/价格 {5}价格 ✨$/));
});

test('the help of every command has an example', () => {
  const program = createProgram();
  for (const own of program.createHelp().visibleCommands(program).slice(0, -1)) {
    let help = '';
    own.configureOutput({ writeOut: (text) => void (help += text) }).outputHelp();
    expect(help).toContain(`Examples:\n  session-lens ${own.name()}`);
  }
});
