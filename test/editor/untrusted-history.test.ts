import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/temporary';
import { command, WrittenHistory } from '../support/written-history';
import type { Editor } from './support';
import { useEditor } from './support/use-editor';

const TITLE = '$(bug) [go](command:workbench.action.quit) <b>trap</b>';
const FILE = '$(zap) `id`;.txt';
const TEXT = [
  '<script>document.title = "ran"</script> <img src=x onerror="document.title = `ran`">',
  '[one](command:workbench.action.quit) [two](javascript:alert(1)) <command:workbench.action.quit>',
  '![remote](http://127.0.0.1:9/pixel.png) trap',
].join('\n\n');

const workspace = temporaryFolder();
writeFileSync(join(workspace, FILE), 'a line that the session wrote\n');
const history = new WrittenHistory('1.x');
history.session('ses_trap', { title: TITLE, directory: workspace, share_url: 'command:workbench.action.quit' });
history.prompt('ses_trap', `${TITLE} ${TEXT}`).reply('ses_trap', {
  text: TEXT,
  model: TITLE,
  calls: [
    command(TEXT, `\x1b]8;;command:workbench.action.quit\x07\x1b[31m${TEXT}`),
    {
      tool: 'write',
      input: { filePath: join(workspace, FILE), content: 'a line that the session wrote\n' },
      metadata: { exists: false },
    },
  ],
});
history.save();

let editor: Editor;
useEditor(
  () => ({ workspace, settings: { 'sessionLens.dataFolders': [history.dataDir] } }),
  (launched) => (editor = launched),
);

const ACTIVE_CONTENT =
  'b, img, script:not([nonce]), .codicon-bug, .codicon-zap, [href^="command:work"], [data-href^="command:work"], [href^="javascript"]';

async function expectOnlyText(place, text: string) {
  await expect.poll(async () => (await place.innerText()).replaceAll('\u200b', '')).toContain(text);
  expect(await place.locator(ACTIVE_CONTENT).count()).toBe(0);
}

test('stays text in the tree and its tooltip', async () => {
  const row = editor.treeItem(/trap/);
  await expectOnlyText(row, TITLE);
  // The cost comes last, and redraws the row.
  await editor.treeItem(/\$1\.00/).waitFor();
  await expectOnlyText(await editor.tooltipOf(row), `${TITLE} <script>`);
});

test('stays text in the transcript, which has a strict policy', async () => {
  await editor.treeItem(/trap/).click();
  await editor.webview().getByRole('button', { name: /^bash/ }).click();
  await expectOnlyText(editor.webview().locator('.markdown'), '<script>document.title');
  await expectOnlyText(editor.webview().locator('body'), '[two](javascript:alert(1))');
  await expectOnlyText(editor.page.locator('.tab.active'), '$(bug)');
  const policy = await editor.webview().locator('meta[http-equiv]').getAttribute('content');
  expect(policy).toMatch(/^default-src 'none'; script-src 'nonce-[^' ]+';.* img-src data:;/);
  expect(policy).not.toContain('unsafe');
});

test('stays text in the palette and the results', async () => {
  await editor.runCommand('Session Lens: Search Sessions');
  await editor.quickPick.type(/a phrase/, 'trap');
  await expectOnlyText(editor.quickPick.widget, TITLE);
  await editor.quickPick.choose('Show all results');
  await expectOnlyText(editor.view('Search Results'), TITLE);
});

test('stays text in the file history and the blame hover', async () => {
  await editor.webview().locator('.summary').getByRole('button', { name: FILE }).click();
  await expectOnlyText(editor.view('File History'), TITLE);
  await editor.page.locator('.view-line', { hasText: 'a line that' }).hover({ position: { x: 60, y: 8 } });
  await expectOnlyText(editor.page.locator('.monaco-editor .monaco-hover:visible'), `Written by OpenCode in ${TITLE}`);
});

test('stays text in the dashboard and in dialogs', async () => {
  await editor.runCommand('Session Lens: Show Cost Dashboard');
  await expectOnlyText(editor.webview().locator('main'), TITLE);
  await editor.chooseInMenu(editor.view('Sessions').getByRole('treeitem', { name: /trap/ }), 'Delete Session');
  await expectOnlyText(editor.page.getByRole('dialog'), TITLE);
});
