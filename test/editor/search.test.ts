import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WrittenHistory, command, edit } from '../support/written-history';
import type { Editor } from './support';
import { currentMatch } from './support/transcript';
import { recordedHistory, useEditor } from './support/use-editor';

const ERROR = "TypeError: Cannot read properties of undefined (reading 'sku')";
const { workspace, dataDir } = recordedHistory('v2-2.2.5');
const written = new WrittenHistory('1.x');
written.session('ses_crash', { title: 'Checkout crash' }).prompt('ses_crash', 'It crashes');
written.reply('ses_crash', { calls: [command('npm test', `${'ok\n'.repeat(16_000)}${ERROR}\nlastword`, 1)] });
written.reply('ses_crash', { calls: [edit('/work/shop/stock.ts'), command('npm test', 'all green')] });
written
  .session('ses_slow')
  .prompt('ses_slow', `${'a'.repeat(60)}!`)
  .save();
writeFileSync(join(workspace, 'log.txt'), ERROR);

let editor: Editor;
useEditor(
  () => ({ workspace, settings: { 'sessionLens.dataFolders': [dataDir, written.dataDir] } }),
  (launched) => (editor = launched),
);

const labels = () => editor.quickPick.labels();
const press = (name: string) => editor.quickPick.widget.getByRole('button', { name }).click();
const results = () => editor.rowsOf('Search Results');

async function search(text: string) {
  await editor.runCommand('Session Lens: Search Sessions');
  await editor.quickPick.type(/a phrase/, text);
}

test('groups hits by session in its own order, whatever the order of the words', async () => {
  await search('quantity ignores car');
  await expect
    .poll(labels)
    .toEqual([
      'Fix cart total quantity bug',
      'The cart total ignores quantity. Please fix it.',
      'Show all results',
      'Search by meaning too…',
    ]);
  await editor.quickPick.input.fill('discount');
  await expect
    .poll(async () => (await labels()).slice(0, 2))
    .toEqual(['Add discount codes', 'Add discount codes to the cart.']);
  await editor.screenshot('search');
});

test('highlights the right letters of words that are apart', async () => {
  await search('cart quantity');
  const highlights = editor.quickPick.option('The cart total ignores').locator('.label-name .highlight');
  await expect.poll(async () => (await highlights.allInnerTexts()).join('').replaceAll(' ', '')).toBe('cartquantity');
});

test('lands on a word at the end of 50 KB of output, even if Enter comes at once', async () => {
  await search('lastwor');
  await editor.page.keyboard.press('Enter');
  await expect.poll(() => currentMatch(editor)).toEqual({ text: 'lastword', isInSight: true });
});

test('completes filters, and names a bad one', async () => {
  await search('fix project:');
  await editor.quickPick.choose('project:blog');
  await expect.poll(() => editor.quickPick.input.inputValue()).toBe('fix project:blog ');
  await expect.poll(labels).toContain('Fix front page typo');
  expect(await labels()).not.toContain('Fix cart total quantity bug');
  await editor.quickPick.input.fill('fix after:someday');
  await editor.quickPick.option('"someday" is not a date').waitFor();
});

test('offers a near spelling and an exact scan', async () => {
  await search('dicsount');
  await editor.quickPick.choose('Search for "discount" instead');
  await expect.poll(labels).toContain('Add discount codes');
  await editor.quickPick.input.fill('astwor');
  await editor.quickPick.choose('Scan for the exact text');
  await expect.poll(labels).toContain('Checkout crash');
});

test('takes regular expressions, and survives a bad and a runaway one', async () => {
  await search('(unclosed');
  await press('Use Regular Expression');
  await editor.quickPick.option('not a valid regular expression').waitFor();
  await editor.quickPick.input.fill('(a+)+$');
  await editor.quickPick.option('took too long').waitFor();
  await editor.quickPick.input.fill('Type\\w+: Cannot');
  await editor.quickPick.choose('TypeError');
  await expect.poll(() => currentMatch(editor)).toEqual({ text: 'TypeError: Cannot', isInSight: true });
});

test('keeps saved and recent searches', async () => {
  await search('coupons');
  await press('Save Search');
  await editor.quickPick.widget.getByRole('button', { name: 'Remove Saved Search' }).waitFor();
  await editor.quickPick.input.fill('');
  await expect.poll(async () => (await labels()).slice(0, 3)).toEqual(['coupons', 'Type\\w+: Cannot', 'lastwor']);
  await editor.quickPick.choose('coupons');
  await expect.poll(labels).toContain('Coupon comment');
});

test('shows all results in a tree that follows new and deleted sessions', async () => {
  written.session('ses_first', { title: 'First zebra' }).save();
  await search('zebra');
  await editor.quickPick.choose('Show all results');
  await expect.poll(results).toContain('First zebra');
  written.remove('ses_first').session('ses_second').prompt('ses_second', 'Another zebra').save();
  await expect.poll(results).toEqual(['Title of ses_second', 'Another zebra']);
  await editor.runCommand('Session Lens: Clear Search Results');
});

const FIX = ['Checkout crash', expect.stringContaining('TypeError'), 'Then edited stock.ts', 'Then passed: npm test'];

test('shows what fixed an error that is selected in the editor', async () => {
  await editor.openFile('log.txt');
  await editor.page.keyboard.press('Control+A');
  await editor.runCommand('Session Lens: Search History for Selection');
  await expect.poll(results).toEqual(FIX);
  await editor.screenshot('past-fixes');
  await editor.runCommand('Session Lens: Clear Search Results');
});

test('does the same for the terminal, and leaves the clipboard as it was', async () => {
  await editor.page.evaluate(`navigator.clipboard.writeText('precious')`);
  await editor.runCommand('Terminal: Create New Terminal');
  await editor.page.locator('.terminal .xterm-rows', { hasText: /[$#]/ }).waitFor();
  await editor.page.keyboard.type('cat log.txt; echo\n');
  const row = (await editor.page.locator('.terminal .xterm-rows > div', { hasText: 'TypeError' }).boundingBox())!;
  await editor.page.mouse.click(row.x + 30, row.y + 5, { clickCount: 3 });
  await editor.runCommand('Session Lens: Search History for Terminal Selection');
  await expect.poll(results).toEqual(FIX);
  expect(await editor.clipboard()).toBe('precious');
});
