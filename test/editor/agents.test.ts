import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { unpackFixture } from '../support/fixtures';
import { type Editor, launchEditor } from './support';

const CONFIG = '{\n  // The cheap one\n  "model": "acme/small"\n}\n';
const fixture = unpackFixture('v2-2.2.5');
let editor: Editor;
let configFile: string;

const configuredCommand = (): string[] => parse(readFileSync(configFile, 'utf8')).mcp?.['session-lens'].command;

beforeAll(async () => {
  editor = await launchEditor({
    workspace: join(fixture.unpackHome(), 'shop'),
    settings: { 'sessionLens.dataFolders': [fixture.dataDir], 'chat.disableAIFeatures': false },
  });
  configFile = join(editor.home, '.config/opencode/opencode.jsonc');
  mkdirSync(dirname(configFile), { recursive: true });
  writeFileSync(configFile, CONFIG);
});
afterAll(() => editor?.close());

test("the change to OpenCode's config is shown, and written only once it is accepted", async () => {
  const diff = editor.page.locator('.monaco-diff-editor');
  await editor.runCommand('Session Lens: Add MCP Server to OpenCode...');
  await editor.quickPick.option('Add to Config').waitFor();
  await editor.quickPick.dismiss();
  await diff.waitFor({ state: 'hidden' });
  expect(readFileSync(configFile, 'utf8')).toBe(CONFIG);

  await editor.runCommand('Session Lens: Add MCP Server to OpenCode...');
  await diff.locator('.modified').getByText('"session-lens"').waitFor();
  await editor.quickPick.option('Add to Config').waitFor();
  await editor.screenshot('agents-config');
  expect(readFileSync(configFile, 'utf8')).toBe(CONFIG);
  await editor.quickPick.choose('Add to Config');
  await expect.poll(configuredCommand).toEqual([expect.stringMatching(/bin\/session-lens$/), 'mcp']);
  expect(readFileSync(configFile, 'utf8')).toContain('// The cheap one');
});

test('the launcher is repaired when the editor starts, and needs no Node', async () => {
  const [launcher = ''] = configuredCommand();
  writeFileSync(launcher, '#!/bin/sh\nexec /an/older/editor\n');
  await editor.reload();
  await expect.poll(() => readFileSync(launcher, 'utf8')).not.toContain('older');
  const listed = execFileSync(launcher, ['list-sessions', '--search', 'licence'], {
    env: { HOME: editor.home, PATH: '' },
  });
  expect(String(listed)).toContain(fixture.ids.archived);
});

test('session-lens runs in the integrated terminal, on the folders in the settings', async () => {
  await editor.runCommand('Session Lens: Add session-lens Command to Terminal');
  await editor.page.locator('.notification-toast', { hasText: 'New terminals have' }).waitFor();
  await editor.runCommand('Terminal: Create New Terminal');
  const rows = editor.page.locator('.terminal-wrapper.active .xterm-rows');
  await expect.poll(() => rows.innerText()).toMatch(/[$#%]/);
  await editor.page.keyboard.type('session-lens list-sessions --project . --search cart\n');
  await expect.poll(() => rows.innerText()).toContain(fixture.ids['fix-total']);
  await editor.screenshot('agents-terminal');
});

test('the editor starts the MCP server and finds its tools', async () => {
  await editor.runCommand('MCP: List Servers');
  await editor.quickPick.choose('Session Lens');
  await editor.quickPick.choose('Start Server');
  await editor.page
    .locator('.output-view, .panel')
    .getByText(/Discovered\s25\stools/)
    .first()
    .waitFor();
  await editor.screenshot('agents-server');
});
