import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unpackFixture } from '../support/fixtures';
import type { Editor } from './support';
import { useEditor } from './support/use-editor';

let editor: Editor;
useEditor(
  () => ({}),
  (launched) => (editor = launched),
);

const dataFolder = () => join(editor.home, '.local/share/opencode');
const sources = () => editor.rowsOf('Data Sources');

test('says where it looked when there is no history', async () => {
  await editor.view('Sessions').getByText('No OpenCode history was found').waitFor();
  await expect.poll(sources).toEqual([dataFolder(), 'no such file or directory']);
  await editor.screenshot('first-run');
});

test('opens the demo history, and leaves it again', async () => {
  await editor.page.getByRole('button', { name: 'Open the Demo History' }).click();
  await editor.view('Sessions').locator('[role=treeitem][aria-level="2"]').first().click();
  await editor.webview().locator('.message.prompt').first().waitFor();
  await editor.runCommand('Session Lens: Back to My History');
  await editor.view('Sessions').getByText('No OpenCode history was found').waitFor();
  await editor.webview().getByRole('alert').getByText('No OpenCode history was found').waitFor();
});

test('names a file that is no database, and still shows a folder that is chosen', async () => {
  mkdirSync(dataFolder(), { recursive: true });
  writeFileSync(join(dataFolder(), 'opencode.db'), 'not a database '.repeat(500));
  await editor.view('Sessions').getByText('could not be read').waitFor();
  const damaged = [join(dataFolder(), 'opencode.db'), expect.stringMatching(/not a.* database/)];
  await expect.poll(sources).toEqual(damaged);

  await editor.page.getByRole('button', { name: 'Choose a Data Folder' }).click();
  await editor.choosePath(`${unpackFixture('v2-2.2.5-wal').dataDir}/`);
  await editor.treeItem(/^Start a changelog/).waitFor();
  await expect.poll(sources).toEqual([...damaged, expect.stringMatching(/opencode\.db$/), '25 sessions']);
});

test('gives diagnostics without any text from history, and clears the cache', async () => {
  await editor.runCommand('Session Lens: Show Diagnostics');
  const report = async () =>
    (await editor.page.locator('.editor-group-container.active .view-lines').innerText()).replaceAll('\u00a0', ' ');
  await expect
    .poll(report)
    .toMatch(/not a SQLite database[^]*Layout 2\.x: 25 sessions, from OpenCode 2\.2\.5[^]*Cache[^]*\d kB/);
  expect(await report()).not.toContain('changelog');

  const shards = () =>
    readdirSync(join(editor.home, '.cache/session-lens'), { recursive: true }).map((name) =>
      join(editor.home, '.cache/session-lens', String(name)),
    );
  const folder = /\S+session-lens\/v\d+\/\w+/.exec(await report())![0];
  const before = shards()
    .filter((path) => path.startsWith(`${folder}/`))
    .map((path) => [path, statSync(path).mtimeMs] as const);
  await editor.runCommand('Session Lens: Clear Cache');
  await editor.notification(/Cleared [1-9]/).waitFor();
  expect(before.filter(([path, time]) => statSync(path, { throwIfNoEntry: false })?.mtimeMs === time)).toEqual([]);
  await editor.runCommand('Session Lens: Search Sessions');
  await editor.quickPick.type(/a phrase/, 'quantity ignores');
  await editor.quickPick.option('The cart total ignores quantity').waitFor();
});

test('has a walkthrough whose steps lead to the features', async () => {
  await editor.runCommand('Welcome: Open Walkthrough...');
  await editor.quickPick.choose('Get Started with Session Lens');
  await editor.page.getByText('Understand the cost').click();
  await editor.screenshot('walkthrough');
  await editor.page.getByRole('button', { name: 'Show Cost Dashboard' }).last().click();
  await expect.poll(() => editor.activeTab()).toBe('OpenCode Costs');
});
