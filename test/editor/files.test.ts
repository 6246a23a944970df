import { expect, test } from 'vitest';
import type { Editor } from './support';
import { recordedHistory, useEditor } from './support/use-editor';

const { options } = recordedHistory('v2-2.2.5');
let editor: Editor;
useEditor(
  () => ({ ...options, viewport: { width: 1400, height: 1200 } }),
  (launched) => (editor = launched),
);

const lens = () => editor.page.locator('.codelens-decoration a');
const historyRow = (name: RegExp) => editor.view('File History').getByRole('treeitem', { name }).first();
const line = (text: string) =>
  editor.page.locator('.editor-group-container.active .view-line', { hasText: text }).last();
const textOf = async (selector: string) =>
  (await editor.page.locator(`${selector} .view-lines`).allInnerTexts()).join('\n').replaceAll('\u00a0', ' ');

async function hoverOver(text: string) {
  await editor.page.mouse.move(0, 0);
  await line(text).hover({ position: { x: 60, y: 8 } });
  return editor.page.locator('.monaco-hover:visible');
}

test('goes from the lens to the history, the diff and the turn', async () => {
  await editor.showView('Explorer');
  await editor.openFile('src/cart.ts');
  await expect
    .poll(() => lens().allInnerTexts())
    .toEqual([expect.stringMatching(/^Edited in 6 sessions · read in 7 · last \d+ \w+ ago$/)]);
  await lens().click();
  await historyRow(/^Naming review \(revert-staged\).*undone/).waitFor();
  await historyRow(/^Add discount codes/).click();
  const edit = historyRow(/^\+1 −1 · Add discount codes to the cart\., sonnet-mock/);
  await edit.click();
  await expect.poll(() => editor.activeTab()).toBe('cart.ts (Add discount codes)');
  await expect.poll(() => textOf('.editor.modified')).toMatch(/export interface Item[^]*applyDiscount\(sum, code\)/);
  await editor.screenshot('file-history');

  await edit.getByRole('button', { name: 'Open Turn' }).click();
  await expect
    .poll(() => editor.webview().locator('.revealed .diff .added').allInnerTexts())
    .toEqual([expect.stringContaining('applyDiscount(sum, code)')]);
});

test('gets back the text from before an edit as an untitled document', async () => {
  await editor.chooseInMenu(historyRow(/ · Add discount codes to the cart/), 'Open Earlier Version');
  await expect.poll(() => editor.activeTab()).toContain('Untitled-1');
  await expect.poll(() => textOf('.editor-group-container.active')).toMatch(/export interface Item[^]*return sum/);
  await editor.runCommand('View: Revert and Close Editor');
});

test('shows all that a session changed in the multi-file diff', async () => {
  await editor.chooseInMenu(historyRow(/^Add discount codes \+/), 'Show Session Changes');
  await expect.poll(() => editor.activeTab()).toBe('Changes in Add discount codes (3 files)');
  await expect.poll(() => textOf('.multiDiffEditor')).toContain('applyDiscount');
});

test('goes from a hover to the turn that wrote the line, through unsaved changes', async () => {
  await editor.openFile('src/cart.ts');
  await line('import').click();
  await editor.page.keyboard.press('Control+Home');
  await editor.page.keyboard.insertText('// typed by a person\n\n');
  const hover = await hoverOver('return applyDiscount');
  await expect
    .poll(() => hover.innerText())
    .toMatch(/in Add discount codes[^]*Add discount codes to the cart[^]*sonnet-mock/);
  await hover.getByText('Open Turn').click();
  await editor.webview().locator('.revealed').getByText('applyDiscount').first().waitFor();
});

test('annotates only the lines that sessions wrote', async () => {
  await editor.openFile('src/cart.ts');
  await editor.runCommand('Session Lens: Toggle Session Blame');
  const margin = (text: string) =>
    line(text).evaluate((row) =>
      [...row.querySelectorAll('span')]
        .map((span) => getComputedStyle(span, '::before').content)
        .join()
        .replaceAll('\u00a0', ' '),
    );
  await expect.poll(() => margin('return applyDiscount')).toContain('Add discount codes');
  for (const text of ['typed by a person', 'let sum = 0']) expect(await margin(text)).not.toMatch(/\d/);
  await editor.screenshot('blame');
  await editor.runCommand('Session Lens: Toggle Session Blame');
  await expect.poll(() => margin('return applyDiscount')).not.toContain('Add discount codes');
});

test('has no lens on an untouched file, or once switched off', async () => {
  await editor.view('File History').hover();
  await editor.view('File History').getByRole('button', { name: 'Hide CodeLens' }).click();
  await lens().waitFor({ state: 'detached' });
  await editor.runCommand('Session Lens: Show CodeLens');
  await lens().waitFor();
  await editor.openFile('package.json');
  await editor.view('File History').getByText('No session touched package.json.').waitFor();
  expect(await lens().filter({ hasText: 'session' }).count()).toBe(0);
});

test("shows a folder's history from the Explorer", async () => {
  await editor.showView('Explorer');
  await editor.chooseInMenu(
    editor.page.locator('.explorer-folders-view').getByRole('treeitem', { name: 'src', exact: true }),
    'Show OpenCode File History',
  );
  await historyRow(/^Tidy modules and add tax/).waitFor();
  await historyRow(/^src\/\w+\.ts, /).waitFor();
});
