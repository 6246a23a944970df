import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copiedHome, leakedIn, stateOf } from '../support/copied-home';
import { temporaryFolder } from '../support/temporary';
import { WrittenHistory } from '../support/written-history';
import type { Editor } from './support';
import { expectAccessibleEverywhere } from './support/themes';
import { recordedHistory, useEditor } from './support/use-editor';

const own = recordedHistory('v2-2.2.5');
const { home, history } = copiedHome();
const untouched = stateOf(home);
const NUMBERS = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)';
/** Where a click cannot land on a CodeLens. */
const LINE_NUMBER = { x: 30, y: 10 };

let editor: Editor;
useEditor(
  () => own.options,
  (launched) => (editor = launched),
);

const page = () => editor.webview();
const button = (name) => page().getByRole('button', { name, exact: true });
const status = () => page().locator('header [role=status]').innerText();
const column = async (table, index) =>
  (await page().getByRole('table', { name: table }).locator(`td:nth-child(${index})`).allInnerTexts()).map((text) =>
    text.trim(),
  );
const sqlEditor = () => editor.page.locator('.editor-instance .monaco-editor').first();
const closeAll = () => editor.runCommand('View: Close All Editors');

async function typeAndRun(script) {
  await sqlEditor().click({ position: LINE_NUMBER });
  await editor.page.keyboard.press('Control+A');
  await editor.page.keyboard.insertText(script);
  await editor.runCommand('Session Lens: Run SQL on History');
}

async function exportBy(label, name) {
  const file = join(temporaryFolder(), name);
  await button(label).click();
  await editor.choosePath(file);
  await editor.notification(`Saved ${name}`).waitFor();
  await editor.runCommand('Notifications: Clear All Notifications');
  return existsSync(file) && readFileSync(file, 'utf8');
}

test('a ready query opens in a SQL tab, and its results sort, export and link to sessions', async () => {
  await editor.runCommand('Session Lens: Run a Ready SQL Query...');
  await editor.quickPick.choose('keyword in the title');
  await editor.quickPick.widget.getByText('Text in the title').waitFor();
  await editor.page.keyboard.type('cart total\n');
  await expect.poll(status).toMatch(/^2 rows in/);
  await editor.page.getByRole('button', { name: 'Run on OpenCode History' }).waitFor();
  await editor.screenshot('sql-console');

  await button('title').focus();
  await editor.page.keyboard.press('Enter');
  await expect.poll(() => column('Results', 1)).toEqual([own.ids['fix-total'], own.ids.fork]);
  expect(await exportBy('Export CSV', 'rows.csv')).toMatch(/^\ufeffid,title,project,updated\r\nses_/);
  expect(JSON.parse(await exportBy('Export JSON', 'rows.json')).rows).toHaveLength(2);

  // The transcript must not cover the statement, even if that had the focus until the click.
  await sqlEditor().click({ position: LINE_NUMBER });
  await button(own.ids['fix-total']).click();
  await expect.poll(() => editor.activeTab()).toContain('Fix cart total');
  expect(await sqlEditor().isVisible()).toBe(true);
  await page().locator('.message').first().waitFor();
  await editor.runCommand('View: Close Editor');
});

test('a ready query joins the console on show, even from the results', async () => {
  await editor.runCommand('Session Lens: Run a Ready SQL Query...');
  await editor.quickPick.choose('most tool calls');
  await button('calls').waitFor();
  expect(await editor.page.locator('.tab', { hasText: 'Untitled' }).count()).toBe(1);
});

test('the statement at the cursor runs; an error lists the columns; a runaway is cancelled; a large result sorts', async () => {
  await typeAndRun('SELECT 1;\nSELECT cots FROM opencode.requests');
  await page()
    .getByRole('alert')
    .getByText(/no such column: cots.*agent, cost, tokens_input/)
    .waitFor();

  await typeAndRun(`${NUMBERS} SELECT count(*) FROM n`);
  await button('Cancel').click();
  await expect.poll(status).toBe('Cancelled');

  await typeAndRun(`${NUMBERS} SELECT i, 'row ' || i FROM n`);
  await page().getByText('cut after 100,000 rows').waitFor();
  await button('i').click();
  await expect.poll(async () => (await column('Results', 1))[0]).toBe('100000');
  expect(await page().getByRole('row').count()).toBe(201);

  await typeAndRun(
    "SELECT session_id, message_id, tool, exit_code, input FROM opencode.tool_calls WHERE kind <> 'read'",
  );
  await button('Open').first().waitFor();
  await editor.page.locator('.tab', { hasText: 'Untitled' }).click();
  await editor.runCommand('View: Revert and Close Editor');
  await expectAccessibleEverywhere(editor, 'sql');
  await closeAll();
});

test("a copied home folder replaces the user's history, and its audit shows no secret and no markup", async () => {
  await editor.runCommand('Session Lens: Open OpenCode Data Folder...');
  await editor.choosePath(home);
  await editor.treeItem(/Deploy with/).waitFor();
  await editor.runCommand('Session Lens: Show Audit Report');
  await expect.poll(status).toMatch(/^2 sessions/);
  expect(await column('MCP servers', 1)).toEqual(['db', 'docs (disabled)']);
  expect(leakedIn(await page().locator('body').innerHTML())).toEqual([]);
  expect((await column('Timeline', 4)).join()).toContain('<img src=x');
  expect(await page().locator('img, a').count()).toBe(0);
  await expectAccessibleEverywhere(editor, 'audit');

  for (const [label, name] of [
    ['Export HTML', 'audit.html'],
    ['Export JSON', 'audit.json'],
    ['Export Timeline CSV', 'timeline.csv'],
  ]) {
    const content = await exportBy(label, name);
    expect([content.includes('drivers/etc/hosts'), leakedIn(content)]).toEqual([true, []]);
  }
});

test('the timeline filters by keyboard, and a finding leads to its place', async () => {
  await page().getByLabel('From').fill('2026-06-16');
  await expect.poll(() => column('Timeline', 2)).toEqual(['prompt', 'command', 'response']);
  await page().getByLabel('From').fill('');
  await button('Go to the Timeline').click();
  await editor.screenshot('audit-timeline');
  await editor.page.keyboard.type('(update)');
  await expect.poll(() => column('Timeline', 2)).toEqual(['write', 'write']);
  await editor.page.keyboard.press('Tab');
  await editor.page.keyboard.press('End');
  await expect.poll(() => column('Timeline', 5)).toEqual(['outside the project']);

  await page()
    .getByRole('table', { name: 'Likely secrets' })
    .getByRole('button', { name: 'Deploy with' })
    .first()
    .click();
  await expect.poll(() => editor.activeTab()).toContain('Deploy with');
  await page().getByText('Long preamble').last().waitFor();
  await closeAll();
});

test('a database file opens too, its storage report adds up, and nothing in the copy changed', async () => {
  await editor.runCommand('Session Lens: Open OpenCode Database File...');
  await editor.choosePath(history.database);
  await editor.view('Sessions').getByText('opencode.db').waitFor();
  await editor.runCommand('Session Lens: Show Storage Report');
  await expect.poll(status).toBe(`${Math.ceil(readFileSync(history.database).length / 1000)} kB for 2 sessions`);
  expect(await column('What fills the disk', 1)).toContain('History');
  await expectAccessibleEverywhere(editor, 'storage');

  await editor.runCommand('Session Lens: Back to My History');
  await editor.page.locator('.tab', { hasText: 'OpenCode Storage' }).waitFor({ state: 'hidden' });
  expect(stateOf(home)).toEqual(untouched);
});

test('a timeline of 100,000 events shows a page at a time, and still sorts and filters', async () => {
  const long = new WrittenHistory('2.x').session('ses_long');
  for (let message = 0; message < 1000; message++) {
    const content = Array.from({ length: 100 }, (_, part) => ({
      type: 'text',
      text: `Step ${message}.${part}. ${'More words. '.repeat(15)}`,
    }));
    long.reply('ses_long', { more: { content } });
  }
  await editor.runCommand('Session Lens: Open OpenCode Database File...');
  await editor.choosePath(long.save().database);
  await editor.treeItem(/Title of ses_long/).waitFor();
  await editor.runCommand('Session Lens: Show Audit Report');
  await page().getByRole('heading', { name: 'Timeline 100,000' }).waitFor();
  expect(await column('Timeline', 2)).toHaveLength(100);
  await button('Time (UTC)').click();
  await expect.poll(async () => (await column('Timeline', 4))[0]).toMatch(/^Step 999\./);
  await page().getByRole('textbox', { name: 'Filter by text or session' }).fill('step 500.7.');
  await expect.poll(() => column('Timeline', 2)).toEqual(['response']);
});
