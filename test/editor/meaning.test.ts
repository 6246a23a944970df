import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, describe, expect, test } from 'vitest';
import { provideMeaningModel } from '../../scripts/support/meaning-model';
import { WrittenHistory } from '../support/written-history';
import type { Editor } from './support';
import { useEditor } from './support/use-editor';

const model = await provideMeaningModel();
const PARAPHRASE = 'the time the socket kept dropping';

describe.skipIf(!model)('search by meaning', () => {
  const written = new WrittenHistory('1.x');
  for (const [id, title, prompt] of [
    ['ses_socket', 'WebSocket disconnects', 'Our websocket connection closes every few minutes'],
    ['ses_idle', 'Idle clients time out', 'Clients lose their network connection when idle'],
    ['ses_tax', 'VAT rounding', 'Invoices show a total that is one cent off'],
  ])
    written.session(id, { title }).prompt(id, prompt).reply(id);
  written.save();

  const stallingHub = createServer((_, response) => response.write(Buffer.alloc(500_000)));
  afterAll(() => stallingHub.close().closeAllConnections());

  let editor: Editor;
  useEditor(
    async () => {
      await once(stallingHub.listen(0, '127.0.0.1'), 'listening');
      const env = { HF_ENDPOINT: `http://127.0.0.1:${(stallingHub.address() as AddressInfo).port}` };
      return { env, settings: { 'sessionLens.dataFolders': [written.dataDir] } };
    },
    (launched) => (editor = launched),
  );
  const labels = () => editor.quickPick.labels();

  async function search(text: string) {
    await editor.runCommand('Session Lens: Search Sessions');
    await editor.quickPick.type(/a phrase/, text);
  }

  test('shows how far the download is, and Cancel ends it', async () => {
    const asked = once(stallingHub, 'request');
    await editor.runCommand('Session Lens: Turn On Search by Meaning...');
    await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Download' }).click();
    const [, response] = await asked;
    const closed = once(response, 'close');
    const progress = editor.notification(/Downloading the model: \d+ kB of 2\d/);
    await progress.waitFor();
    await editor.screenshot('meaning-download');
    await progress.getByRole('button', { name: 'Cancel' }).click();
    await closed;
    await progress.waitFor({ state: 'hidden' });
  });

  test('is offered where words find little, and then answers the same search', async () => {
    await search(PARAPHRASE);
    await editor.quickPick.option('Search by meaning too').waitFor();
    await editor.screenshot('meaning-offer');
    await editor.quickPick.choose('Search by meaning too');
    const dialog = editor.page.locator('.monaco-dialog-box');
    await expect.poll(() => dialog.innerText()).toContain('Xenova/all-MiniLM-L6-v2 (24 MB');
    await editor.screenshot('meaning-consent');
    await dialog.getByRole('button', { name: 'Use a Folder' }).click();
    await editor.choosePath(`${model}/`);
    await editor.quickPick.option('by meaning').waitFor();
    await editor.quickPick.choose('Our websocket connection closes');
    await expect.poll(() => editor.activeTab()).toContain('WebSocket disconnects');
  });

  test('adds its hits below those of words, and leaves the selection alone', async () => {
    await search('connection closes');
    await editor.quickPick.option('Our websocket connection').waitFor();
    await editor.page.keyboard.press('ArrowDown');
    await expect.poll(labels).toContain('Idle clients time out');
    expect((await labels())[0]).toBe('WebSocket disconnects');
    expect(await editor.quickPick.option('Idle clients time out').innerText()).toContain('by meaning');
    expect(await editor.quickPick.widget.locator('.monaco-list-row.focused').innerText()).toContain('Our websocket');
    await editor.screenshot('meaning-blended');
  });

  test("finds similar sessions from a session's menu", async () => {
    await editor.chooseInMenu(editor.treeItem(/WebSocket disconnects/).first(), 'Find Similar Sessions');
    await expect
      .poll(() => editor.rowsOf('Search Results'))
      .toEqual(['Idle clients time out', 'Clients lose their network connection when idle']);
    await editor.screenshot('meaning-similar');
  });

  test('can be turned off', async () => {
    await editor.runCommand('Session Lens: Turn Off Search by Meaning');
    await editor.notification('Its model and index have been removed').waitFor();
    await search(PARAPHRASE);
    await expect.poll(labels).toEqual(['Scan for the exact text', 'No matches', 'Search by meaning too…']);
  });
});
