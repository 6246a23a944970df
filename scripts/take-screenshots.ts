// Writes media/screenshots from the demo history, in a real editor.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installDemo } from '../src/opencode/demo';
import { launchEditor } from '../test/editor/support';
import { projectRoot } from './support/project';

const SETTLE_MS = 1500;
/** Until then, every hover ends in "Loading". */
const TYPESCRIPT_START_MS = 20_000;

const folder = mkdtempSync(join(tmpdir(), 'demo-'));
const { dataDir, workspace } = await installDemo(join(projectRoot, 'media/demo'), folder);
const editor = await launchEditor({
  workspace,
  viewport: { width: 1400, height: 860 },
  settings: {
    'sessionLens.dataFolders': [dataDir],
    'editor.minimap.enabled': false,
    'editor.lightbulb.enabled': 'off',
    'git.enabled': false,
    'typescript.validate.enable': false,
  },
});
const { page, quickPick } = editor;

async function capture(name: string, keepsPointer = false): Promise<void> {
  if (!keepsPointer) await page.mouse.move(700, 855);
  await page.waitForTimeout(SETTLE_MS);
  await page.screenshot({ path: join(projectRoot, 'media/screenshots', `${name}.png`) });
}

try {
  await editor.showView('Session Lens');
  await editor.treeItem(/^Add discount codes,/).click();
  await editor.webview().locator('.summary dl').waitFor();
  await capture('transcript');

  await editor.runCommand('Session Lens: Search Sessions');
  await quickPick.type(/a phrase/, 'discount code');
  await capture('search');
  await quickPick.dismiss();

  await editor.openFile('src/cart.ts');
  await editor.runCommand('Session Lens: Toggle Session Blame');
  await page.locator('.codelens-decoration a').waitFor();
  await page.waitForTimeout(TYPESCRIPT_START_MS);
  await page.locator('.view-line', { hasText: 'item.quantity;' }).getByText('of', { exact: true }).hover();
  await page.getByText('Written by OpenCode').waitFor();
  await capture('blame', true);

  await editor.runCommand('Session Lens: Show Cost Dashboard');
  await editor.webview().locator('canvas').waitFor();
  await capture('costs');

  await editor.runCommand('View: Close All Editors');
  await editor.runCommand('View: Toggle Primary Side Bar Visibility');
  await editor.runCommand('Session Lens: Run a Ready SQL Query...');
  await quickPick.choose(/dearest/i);
  await editor.webview().getByRole('table').waitFor();
  await capture('sql');
} finally {
  await editor.close();
  rmSync(folder, { recursive: true });
}
