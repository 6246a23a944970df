import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Editor } from './support';
import { recordedHistory, useEditor } from './support/use-editor';

const { options, workspace, ids, root } = recordedHistory('v1-1.19.5');
let editor: Editor;
useEditor(
  () => ({ ...options, viewport: { width: 1400, height: 1500 } }),
  (launched) => (editor = launched),
);

const rows = () => editor.rowsOf('Sessions');
const session = (title: string) =>
  editor
    .view('Sessions')
    .getByRole('treeitem', { name: `${title},` })
    .first();

async function choose(command: string, option: string | RegExp) {
  await editor.runCommand(`Session Lens: ${command}`);
  await editor.quickPick.choose(option);
}

test("lists this workspace's sessions, worktrees included, and every project's on request", async () => {
  await expect.poll(rows).toEqual(expect.arrayContaining(['Fix cart total quantity bug', 'Coupon comment']));
  expect(await rows()).not.toContain('Fix front page typo');
  await editor.runCommand('Session Lens: Show All Projects');
  await expect.poll(rows).toEqual(expect.arrayContaining(['Fix front page typo', 'Hello script']));
  await choose('Group and Sort Sessions...', 'Group by Project');
  await editor.treeItem('blog, 1 session').waitFor();
  await choose('Group and Sort Sessions...', 'Group by Date');
  await editor.runCommand('Session Lens: Show Only This Workspace');
  await expect.poll(rows).not.toContain('Hello script');
});

test('puts subagents under their parent, and marks failed and archived sessions', async () => {
  await session('Audit exports').locator('.monaco-tl-twistie').click();
  await editor.view('Sessions').locator('[role=treeitem][aria-level="3"]').first().waitFor();
  await editor.treeItem(/^Tax rules, .*failed/).waitFor();
  await editor.treeItem(/^Licence choice, .*archived/).waitFor();
});

test('sorts by cost', async () => {
  await choose('Group and Sort Sessions...', 'Sort by Cost');
  const costs = async () => {
    const labels = await editor
      .view('Sessions')
      .locator('[role=treeitem][aria-level="2"]')
      .evaluateAll((own) => own.map((row) => row.ariaLabel));
    return labels.map((label) => Number(/\$([\d.]+)/.exec(label!)?.[1] ?? 0));
  };
  await expect
    .poll(async () => (await costs()).every((cost, index, all) => cost <= (all[index - 1] ?? Infinity)))
    .toBe(true);
  expect(new Set(await costs()).size).toBeGreaterThan(4);
  await choose('Group and Sort Sessions...', 'Sort by Recency');
});

test('filters by state, model and title, and says when nothing is left', async () => {
  const sessions = async () => (await rows()).slice(1);
  await choose('Filter Sessions...', /^Archived/);
  await expect.poll(sessions).toEqual(['Licence choice']);
  await choose('Filter Sessions...', 'Has errors');
  await editor.view('Sessions').getByRole('button', { name: 'Clear Filter', exact: true }).last().click();
  await choose('Filter Sessions...', 'model: gpt-5-mock');
  await expect.poll(sessions).toEqual(['Tidy modules and add tax']);
  await editor.runCommand('Session Lens: Clear Filter');
  await editor.runCommand('Session Lens: Filter Sessions...');
  await editor.quickPick.type(/words from a title/, 'DISCOUNT add');
  await editor.quickPick.choose('Title has');
  await expect.poll(sessions).toEqual(['Add discount codes']);
  await editor.runCommand('Session Lens: Clear Filter');
});

test('gives the first prompt, files and open todos in a tooltip', async () => {
  await expect.poll(rows).toContain('Tax rules');
  // Rows can still shift under the pointer, so each try hovers anew.
  const tooltip = async () => (await editor.tooltipOf(session('Add discount codes'))).innerText();
  await expect
    .poll(tooltip)
    .toMatch(/Add discount codes to the cart[^]*sonnet-mock[^]*src\/cart\.ts \+2 −2[^]*Run the tests/);
});

test('leads from a 1.x fork to its source, which OpenCode does not record', async () => {
  await editor.chooseInMenu(session('Fix cart total quantity bug (fork #1)'), 'Open Fork Source');
  await expect.poll(() => editor.activeTab()).toBe('Fix cart total quantity bug');
});

test('keeps pins, tags and notes through a reload', async () => {
  await editor.chooseInMenu(session('Tax rules'), 'Pin Session');
  await expect.poll(async () => (await rows()).slice(0, 2)).toEqual(['Pinned', 'Tax rules']);
  await editor.chooseInMenu(session('Tax rules'), 'Edit Tags');
  await editor.quickPick.type(/separated by commas/, '#vat, later');
  await editor.page.keyboard.press('Enter');
  await editor.treeItem(/#vat · #later/).waitFor();
  await editor.chooseInMenu(session('Tax rules'), 'Edit Note');
  await editor.quickPick.type(/A note/, 'Ask accounting');
  await editor.page.keyboard.press('Enter');
  await session('Tax rules').click();
  await editor.webview().getByText('Ask accounting').waitFor();

  await editor.reload();
  await editor.webview().getByText('Ask accounting').waitFor();
  await choose('Filter Sessions...', 'tag: vat');
  await expect.poll(rows).toEqual(['Pinned', 'Tax rules']);
  await editor.runCommand('Session Lens: Clear Filter');
});

test('exports a session with its subagents, and copies one as context', async () => {
  await editor.chooseInMenu(session('Audit exports'), 'Export Session');
  await editor.quickPick.choose(/Markdown.*with \d subagent/);
  await editor.choosePath(join(workspace, 'audit.md'));
  await editor.notification('Saved audit.md').waitFor();
  expect(readFileSync(join(workspace, 'audit.md'), 'utf8')).toMatch(/^# Audit exports[^]*# Subagent: /);

  await editor.chooseInMenu(session('Add discount codes'), 'Copy as Context');
  await editor.notification(/Copied \d+ kB, about \d+ tokens/).waitFor();
  expect(await editor.clipboard()).toContain('Add discount codes to the cart');
});

test('drafts chosen turns without their subagents', async () => {
  await editor.chooseInMenu(session('Audit exports'), 'Export Session');
  await editor.quickPick.choose(/Chosen Turns.*without subagents/);
  await editor.quickPick.choose('1. Audit the exports');
  await editor.quickPick.widget.getByRole('button', { name: 'OK' }).click();
  await editor.notification('The draft is').waitFor();
  await editor.page.keyboard.press('Control+A');
  await editor.page.keyboard.press('Control+C');
  await expect.poll(() => editor.clipboard()).toMatch(/^# Audit exports[^]*five exports/);
  expect(await editor.clipboard()).not.toContain('# Subagent: ');
  await editor.runCommand('View: Revert and Close Editor');
  await editor.runCommand('Notifications: Clear All Notifications');
});

test('drafts Markdown of chosen turns', async () => {
  await editor.chooseInMenu(session('Tax rules'), 'Export Session');
  await editor.quickPick.choose('Chosen Turns');
  await editor.quickPick.choose('2. Explain reduced rates');
  await editor.quickPick.widget.getByRole('button', { name: 'OK' }).click();
  await editor.notification('The draft is').waitFor();
  const draft = (await editor.page.locator('.editor-group-container.active .view-lines').innerText()).replaceAll(
    '\u00a0',
    ' ',
  );
  expect(draft.match(/Explain [\w ]+/g)).toEqual(['Explain reduced rates']);
  await editor.runCommand('View: Revert and Close Editor');
});

test('opens a file made by "opencode export"', async () => {
  await editor.runCommand('Session Lens: Open Exported Session...');
  await editor.choosePath(join(root, 'oracle/export', `${ids['second-project']}.json`));
  await editor.webview().getByRole('heading', { name: 'Fix front page typo' }).waitFor();
  await editor.webview().locator('.diff .added').first().waitFor();
});

test("refuses to change a session that is not in OpenCode's own data", async () => {
  await editor.chooseInMenu(session('Payment providers'), 'Fork Session');
  await editor.notification('not in your own OpenCode data').waitFor();
  // The editor logs every error that it shows.
  expect(editor.consoleErrors.splice(0)).toEqual([expect.stringContaining('not in your own')]);
});
