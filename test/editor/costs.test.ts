import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatDay, startOfDay } from '../../src/shared/format';
import { temporaryFolder } from '../support/temporary';
import { command, WrittenHistory } from '../support/written-history';
import type { Editor } from './support';
import { expectAccessibleEverywhere } from './support/themes';
import { useEditor } from './support/use-editor';

const workspace = temporaryFolder();
const history = new WrittenHistory('2.x');
const noonOf = (daysAgo: number) => startOfDay(Date.now(), -daysAgo) + 12 * 3600_000;
const DEAR_DAY = formatDay(noonOf(3));

// Twenty days at $1, and on one of them a session of $42 whose second turn started a subagent for $8.
for (let day = 1; day <= 20; day++) {
  const [id, model] = [`ses_day${day}`, day % 2 ? 'large' : 'small'];
  history.session(id, { at: noonOf(day) + day * 600_000 }).prompt(id, 'Routine');
  history.reply(id, { model, cacheRead: 4000, calls: [command('npm test', '', day % 5 ? 0 : 1)] });
}
history.session('ses_dear', { at: noonOf(3), title: '=HYPERLINK("x") migration' });
history.prompt('ses_dear', 'Look around').reply('ses_dear', { cost: 2, cacheRead: 9000 });
history.prompt('ses_dear', 'Rewrite everything').reply('ses_dear', { cost: 40, input: 50_000 });
history.session('ses_child', { at: noonOf(3) + 5000, parent_id: 'ses_dear' }).reply('ses_child', { cost: 8 });
history
  .session('ses_plan', { at: noonOf(2) })
  .reply('ses_plan', { cost: 0, model: 'flat-rate', input: 2e6, output: 0 })
  .save();

let editor: Editor;
useEditor(
  () => ({ workspace, env: { TZ: process.env.TZ }, settings: { 'sessionLens.dataFolders': [history.dataDir] } }),
  (launched) => (editor = launched),
);

const page = () => editor.webview();
const figure = (name: string) => page().locator('.totals .card', { hasText: name }).locator('.figure').innerText();
const table = (name: string) => page().getByRole('table', { name, exact: true });
const cellsOf = async (name: string, row: number) =>
  (await table(name).locator('tbody tr').nth(row).locator('td').allInnerTexts()).map((text) => text.trim());
const status = () => editor.page.locator('.statusbar-item', { hasText: 'today' });

async function pick(label: string, option: string) {
  await page().getByRole('combobox', { name: label }).click();
  await page().getByRole('option', { name: option, exact: true }).click();
}

test('opens from the status bar, with each request counted once', async () => {
  await status().click();
  await expect.poll(() => figure('Recorded cost')).toBe('$70.00');
  expect((await cellsOf('Sessions', 0)).slice(2, 5)).toEqual(['$42.00', '$8.00', '$50.00']);
  await expect.poll(() => cellsOf('Tool calls', 0)).toEqual(['bash', '20', '4', '20%']);
});

test('says "unpriced" until a price is set, and keeps the estimate apart', async () => {
  expect(await figure('Estimated cost')).toBe('Unpriced');
  await editor.setSettings({ 'sessionLens.prices': { 'flat-rate': { input: 3, output: 15 } } });
  await expect.poll(() => figure('Estimated cost')).toBe('~$6.00');
  expect(await figure('Recorded cost')).toBe('$70.00');
});

test('filters, sorts, and compares with the period before', async () => {
  await pick('Model', 'small');
  await expect.poll(() => figure('Recorded cost')).toBe('$10.00');
  await pick('Model', 'All models');
  await pick('Range', 'Last 7 days');
  await page().getByText('+700% from $7.00 in the period before').waitFor();
  await table('Sessions').getByRole('button', { name: 'Tokens' }).press('Enter');
  await expect.poll(async () => (await cellsOf('Sessions', 0))[0]).toBe('Title of ses_plan');
  await pick('Range', 'Last 30 days');
  await expect.poll(() => figure('Recorded cost')).toBe('$70.00');
});

test('is accessible in every kind of theme, narrow and wide', () => expectAccessibleEverywhere(editor, 'costs'));

test('exports a table whose cells cannot become formulas', async () => {
  await page().getByRole('button', { name: 'Export' }).click();
  await editor.quickPick.choose('CSV by session');
  await editor.choosePath(join(workspace, 'costs.csv'));
  await editor.notification('Saved costs.csv').waitFor();
  expect(readFileSync(join(workspace, 'costs.csv'), 'utf8')).toContain(
    `\r\nses_dear,"'=HYPERLINK(""x"") migration",42,0,2,0,`,
  );
  await editor.runCommand('Notifications: Clear All Notifications');
});

test('leads from a bar to its day', async () => {
  const canvas = page().locator('canvas');
  const { width } = (await canvas.boundingBox())!;
  // The fourth bar from the right, of thirty, beside an axis about 50 pixels wide.
  await canvas.click({ position: { x: width - ((width - 50) * 3.5) / 30, y: 100 } });
  await expect.poll(() => page().getByLabel('First day').inputValue()).toBe(DEAR_DAY);
  await expect.poll(() => figure('Recorded cost')).toBe('$51.00');
  await page().getByRole('button', { name: 'Back' }).click();
  await expect.poll(() => figure('Recorded cost')).toBe('$70.00');
});

test('leads in three clicks from a day to the turn that cost the money', async () => {
  await table('By day').getByRole('button', { name: DEAR_DAY }).click();
  await expect.poll(() => figure('Recorded cost')).toBe('$51.00');
  await table('Sessions').getByRole('button', { name: 'migration' }).click();
  await expect
    .poll(() => cellsOf('Turns', 1))
    .toEqual([
      '2',
      expect.stringMatching(/Rewrite everything.*1 cache miss/),
      '$48.00',
      expect.anything(),
      '$8.00',
      '50k',
    ]);
  expect(await editor.accessibilityViolations()).toEqual([]);
  await editor.screenshot('costs-session');
  await table('Turns').getByRole('button', { name: 'Rewrite everything' }).click();
  await expect.poll(() => editor.activeTab()).toContain('migration');
  await page().locator('.message.revealed', { hasText: 'Rewrite everything' }).waitFor();
});

test("keeps today's cost current, marks a spent budget, and can be hidden", async () => {
  history
    .session('ses_now', { at: Date.now() - 1000 })
    .reply('ses_now', { cost: 3.5 })
    .save();
  await expect.poll(() => status().innerText()).toMatch(/\$3\.50 today$/);
  await editor.setSettings({ 'sessionLens.budget.daily': 3 });
  await expect.poll(() => status().innerText()).toMatch(/over the day's budget/);
  await editor.setSettings({ 'sessionLens.statusBar.enabled': false });
  await status().waitFor({ state: 'detached' });
});
