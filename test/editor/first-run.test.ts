import { mkdirSync, writeFileSync } from 'node:fs';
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
