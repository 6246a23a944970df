import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command, edit, WrittenHistory } from '../support/written-history';
import type { Editor } from './support';
import { expectAccessibleEverywhere } from './support/themes';
import { currentMatch, topMessage } from './support/transcript';
import { recordedHistory, useEditor } from './support/use-editor';

const LONG = 'ses_longrunningsession';
const MARKDOWN =
  '## Result\n\n| Kind | Count |\n|:-:|--:|\n| cart | 3 |\n\n```ts\nconst total = sum("a") // all\n```\n\nSee [the docs](https://example.com).';
const { workspace, dataDir, ids } = recordedHistory('v1-1.19.5');
const written = new WrittenHistory('2.x');
written.session(LONG, { title: 'Long haul', directory: workspace });
for (let turn = 1; turn <= 300; turn++) {
  written.prompt(LONG, `Question ${turn}.`);
  written.reply(LONG, { text: `Answer ${turn}.`, calls: turn % 100 ? [] : [command('make', `needle ${turn}`, 2)] });
}
written
  .session('ses_showcaseofviews', { title: 'Every view', directory: workspace })
  .prompt('ses_showcaseofviews', 'Run it and report');
written.reply('ses_showcaseofviews', {
  thought: 'Tests first.',
  text: MARKDOWN,
  calls: [
    command('npm test', '\x1b[31mFAIL\x1b[0m cart\n\x1b[32mPASS\x1b[0m tax \x1b[33mslow\x1b[0m', 1),
    edit('src/cart.ts', 'let a = 1 // old', 'let a = "new"'),
  ],
});
mkdirSync(join(written.dataDir, 'tool-output'));
writeFileSync(join(written.dataDir, 'tool-output/tool_1'), 'the-whole-output');
const cutShort = {
  ...command('make', 'the-who'),
  metadata: { truncated: true, outputPath: '/old/home/tool-output/tool_1' },
};
written.session('ses_outputcutshort', { title: 'Noisy build' }).reply('ses_outputcutshort', { calls: [cutShort] });
written.row('ses_showcaseofviews', 'hologram', { depth: 3 }).save();

let editor: Editor;
useEditor(
  () => ({ workspace, settings: { 'sessionLens.dataFolders': [dataDir, written.dataDir] } }),
  (launched) => (editor = launched),
);

const page = () => editor.webview();
const fold = (name: string | RegExp) => page().locator('.messages').getByRole('button', { name }).first();
const messages = () => page().locator('.messages').innerText();

async function open(idOrLink: string, title: string) {
  await editor.runCommand('Session Lens: Search Sessions');
  await editor.quickPick.type(/a phrase/, idOrLink);
  await editor.quickPick.choose(/Open th/);
  await expect.poll(() => editor.activeTab()).toContain(title);
  await page().getByRole('heading', { name: title }).waitFor();
  await page().locator('.summary dl').waitFor();
}

test('summarises a session, and accounts for each turn', async () => {
  await editor.treeItem(/^Add discount codes,/).click();
  await expect
    .poll(() => page().locator('.summary').innerText())
    .toMatch(/Add discount codes to the cart[^]*sonnet-mock[^]*\$0\.0\d[^]*src\/cart\.ts \+2 −2[^]*Run the tests/);
  expect(await page().getByRole('navigation').innerText()).toContain('edited 3 files');
  await page().locator('.summary').getByRole('button', { name: 'src/discount.ts' }).click();
  await expect.poll(() => editor.activeTab()).toBe('discount.ts');
});

test.each([
  ['provider-errors', 'Tax rules', '.notice.error'],
  ['abort', 'Inventory essay', '.event:has-text("Interrupted")'],
  ['attachments', 'Checkout button overlap', 'img[src^="data:image/png"]'],
  ['attachments', 'Checkout button overlap', '.fold-heading:has-text("Added by OpenCode")'],
  ['compaction', 'Payment providers', '.event:has-text("was compacted")'],
  ['fork', '(fork #1)', '.mark:has-text("inherited")'],
  ['revert-staged', '(revert-staged)', '.mark:has-text("undone")'],
])('shows what the %s session "%s" holds: %s', async (name, title, selector) => {
  await open(ids[name], title);
  await expect.poll(() => page().locator('.messages').locator(selector).count()).toBeGreaterThan(0);
});

test('opens a subagent in place', async () => {
  await open(ids.subagent, 'Audit exports');
  await page().locator('.summary lens-subagent-outcome', { hasText: 'edited tax.ts' }).waitFor();
  await fold(/^task/).click();
  expect(await page().locator('lens-subagent .message.prompt .speaker strong').first().innerText()).toBe('Task');
});

test('a late jump to a message leaves the palette open, and the message gets the focus afterwards', async () => {
  await open(ids.compaction, 'Payment providers');
  const last = page().locator('.message.prompt').last();
  const detail = { sessionId: ids.compaction, messageId: await last.getAttribute('data-id') };
  await editor.runCommand('Session Lens: Search Sessions');
  await editor.quickPick.type(/a phrase/, 'cart');
  await last.evaluate((_, detail) => dispatchEvent(new CustomEvent('show-link', { detail })), detail);
  await page().locator('.revealed').waitFor();
  // It is too near the end to reach the top.
  await page().locator('nav li:last-child [aria-current=true]').waitFor();
  expect(await editor.quickPick.widget.isVisible()).toBe(true);
  await editor.quickPick.dismiss();
  await page().locator('.revealed:focus').waitFor();
});

test('opens the whole of output that OpenCode cut short', async () => {
  await open('ses_outputcutshort', 'Noisy build');
  await fold(/make/).click();
  await fold('Open Full Output').click();
  await expect.poll(() => editor.activeTab()).toBe('Full output.log');
  await editor.page.locator('.view-line', { hasText: 'the-whole-output' }).waitFor();
});

test('renders Markdown, code, colours, diffs and unknown content', async () => {
  await open('ses_showcaseofviews', 'Every view');
  await fold(/npm test.*exit 1/).press('Enter');
  await fold('Unknown content hologram').click();
  expect(await page().locator('.ansi-red').innerText()).toBe('FAIL');
  expect(await page().locator('.diff .removed').innerText()).toContain('let a = 1');
  expect(await page().locator('td.align-right').innerText()).toBe('3');
  expect(await page().locator('.markdown .hljs-keyword').innerText()).toBe('const');
  await page().locator('.markdown').getByRole('button', { name: 'Copy Code' }).click();
  await expect.poll(() => editor.clipboard()).toBe('const total = sum("a") // all');
  await page().getByRole('button', { name: 'Copy Message' }).nth(1).press('Enter');
  await expect.poll(() => editor.clipboard()).toBe(MARKDOWN);
});

test('is accessible in every kind of theme, narrow and wide', () => expectAccessibleEverywhere(editor, 'transcript'));

test('loads a long session in pages, and jumps to a turn by keyboard', async () => {
  await open(LONG, 'Long haul');
  expect(await page().locator('.message').count()).toBeLessThan(100);
  await page().getByRole('navigation').getByRole('button').first().focus();
  for (const key of ['End', 'PageUp', 'Enter']) await editor.page.keyboard.press(key);
  await expect.poll(() => topMessage(editor)).toContain('Question 290.');
  await expect.poll(() => page().locator('nav [aria-current=true]').innerText()).toContain('Question 290.');
});

test('finds text in pages that are not loaded', async () => {
  await editor.page.keyboard.press('Control+F');
  await page().locator('lens-find input:focus').waitFor();
  await editor.page.keyboard.type('NEEDLE');
  await page().getByText('1 of 3').waitFor();
  await editor.page.keyboard.press('Enter');
  await page().getByText('needle 200').waitFor();
  await expect.poll(() => currentMatch(editor)).toEqual({ text: 'needle', isInSight: true });
});

test('filters the whole session', async () => {
  await page().getByRole('combobox', { name: 'Show' }).click();
  await page().getByRole('option', { name: 'Errors' }).click();
  await expect
    .poll(async () => (await messages()).match(/needle \d+|Answer|Question/g))
    .toEqual(['needle 100', 'needle 200', 'needle 300']);
});

test('reopens a message from its link, and keeps the place through a reload', async () => {
  await page().getByRole('navigation').getByRole('button', { name: 'Question 150.' }).click();
  await page()
    .locator('.message', { hasText: 'Question 150.' })
    .getByRole('button', { name: 'Copy Link' })
    .press('Enter');
  await expect.poll(() => editor.clipboard()).toMatch(/session-lens\/session\/ses_\w+\/message\/msg_/);
  const link = await editor.clipboard();
  await open('ses_showcaseofviews', 'Every view');
  await open(link, 'Long haul');
  await expect.poll(() => page().locator('nav [aria-current=true]').innerText()).toContain('Question 150.');
  await editor.reload();
  await expect.poll(() => topMessage(editor)).toContain('Question 150.');
});

test('follows new messages only from the end, and says when the session is deleted', async () => {
  written.prompt(LONG, 'Late question.').save();
  await page().getByRole('navigation').getByText('Late question.').waitFor({ state: 'attached' });
  expect(await topMessage(editor)).toContain('Question 150.');
  await page().getByRole('button', { name: 'Show New Messages' }).click();
  written.reply(LONG, { text: `${'Line\n\n'.repeat(40)}Late answer.` }).save();
  const bottomOf = (text: string) =>
    page()
      .locator('.messages')
      .getByText(text)
      .evaluate((own) => innerHeight - own.getBoundingClientRect().bottom);
  await expect.poll(() => bottomOf('Late answer.')).toBeGreaterThan(0);
  written.remove(LONG).save();
  await page().getByRole('alert').getByText('No session has the id').waitFor();
});
