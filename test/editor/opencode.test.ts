import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { canRunOpenCode, type Generation, Hold, type OpenCode, startOpenCode } from '../opencode/support';
import { converse, storedSession, storedSessions } from '../opencode/support/user';
import type { Editor } from './support';
import { useEditor } from './support/use-editor';

const NEW_TITLE = 'Stock $(touch pwned); `touch pwned` & more';

describe.runIf(canRunOpenCode).each<Generation>(['1.x', '2.x'])('beside a running OpenCode %s', (generation) => {
  let [openCode, editor, id] = [] as unknown as [OpenCode, Editor, string];
  afterAll(() => openCode?.stop());
  useEditor(
    async () => {
      openCode = await startOpenCode(generation, { service: generation === '2.x' });
      const address = generation === '1.x' ? openCode.url : '';
      const settings = {
        'sessionLens.openCode.program': openCode.program,
        'sessionLens.openCode.serverAddress': address,
      };
      return { workspace: openCode.workspace, env: openCode.env, settings };
    },
    (launched) => (editor = launched),
  );
  const row = (name: string | RegExp) => editor.view('Sessions').getByRole('treeitem', { name }).first();

  test('sees a session appear, run and finish', async () => {
    if (generation === '1.x') {
      await editor.runCommand('Session Lens: Set OpenCode Server Password...');
      await editor.quickPick.widget.locator('input[type=password]').fill(openCode.password);
      await editor.page.keyboard.press('Enter');
    }
    const hold = new Hold();
    openCode.model.script('Count the stock', [
      { calls: [openCode.subagentCall('Look in the cellar')] },
      { hold, text: 'Twelve crates.' },
    ]);
    id = await openCode.create('Stocktaking');
    await row('Stocktaking').click();
    await editor.webview().getByText('This session has no messages.').waitFor();

    await openCode.prompt(id, 'Count the stock');
    await hold.reached;
    await row('Stocktaking, running').waitFor();
    await editor.webview().locator('.mark.live', { hasText: 'running' }).waitFor();
    await editor.chooseInMenu(row('Stocktaking'), 'Notify When Finished');
    await row(/watching/).waitFor();

    hold.release();
    await editor.notification('"Stocktaking" has finished.').waitFor();
    await editor.webview().locator('.messages').getByText('Twelve crates.').waitFor();
    await row(/^Stocktaking, just now/).waitFor();
  });

  test('renames, archives and forks it', async () => {
    await editor.chooseInMenu(row('Stocktaking'), 'Rename Session');
    await editor.quickPick.widget.getByText('Rename Session').waitFor();
    await editor.quickPick.input.fill(NEW_TITLE);
    await editor.page.keyboard.press('Enter');
    await row(NEW_TITLE).waitFor();
    expect((await storedSession(openCode, id))?.title).toBe(NEW_TITLE);
    await editor.chooseInMenu(row(NEW_TITLE), 'Archive Session');
    await editor.chooseInMenu(row(/archived/), 'Unarchive Session');
    await row(/archived/).waitFor({ state: 'detached' });
    await editor.chooseInMenu(row(NEW_TITLE), 'Fork Session');
    await editor.webview().locator('.mark', { hasText: 'inherited' }).first().waitFor();
  });

  test('deletes it with its subagent, after asking', async () => {
    const child = (await storedSessions(openCode)).find(({ parentId }) => parentId === id)!;
    await editor.chooseInMenu(row(`${NEW_TITLE},`), 'Delete Session');
    const dialog = editor.page.locator('.monaco-dialog-box');
    expect(await dialog.innerText()).toContain(child.title);
    await dialog.getByRole('button', { name: 'Delete' }).click();
    await row(`${NEW_TITLE},`).waitFor({ state: 'detached' });
    expect((await storedSessions(openCode)).filter((own) => own.id === id || own.id === child.id)).toEqual([]);
  });

  test('resumes a session whose folder is gone, where the user says', async () => {
    const folder = join(openCode.workspace, '$(touch pwned) gone');
    mkdirSync(folder);
    openCode.model.script('Tidy up', [{ text: 'Spotless now.' }]);
    await converse(openCode, 'Tidy up', folder);
    rmSync(folder, { recursive: true });
    await editor.chooseInMenu(row('Tidy up'), 'Copy Resume Command');
    await editor.notification(/Copied\. Its folder/).waitFor();
    expect(await editor.clipboard()).toMatch(/^OPENCODE_DB='.+opencode\.db' '.+opencode' '--session' 'ses_\w+'$/);
    await editor.chooseInMenu(row('Tidy up'), 'Resume in Terminal');
    await editor.page
      .locator('.monaco-dialog-box', { hasText: 'no longer exists' })
      .getByRole('button', { name: /^Resume in/ })
      .click();
    await expect
      .poll(() => editor.page.locator('.terminal .xterm-rows').innerText(), { timeout: 60_000 })
      .toContain('Spotless');
    expect(existsSync(join(openCode.workspace, 'pwned'))).toBe(false);
    await editor.runCommand('Terminal: Kill All Terminals');
  });
});
