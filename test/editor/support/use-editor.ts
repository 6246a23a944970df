import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { unpackFixture } from '../../support/fixtures';
import type { Editor } from './editor';
import { launchEditor, type LaunchOptions } from './launch';

/** The editor's own language and git support would only take processor time from the tests. */
const LEAN = { 'files.associations': { '*.ts': 'plaintext' }, 'git.enabled': false };

/** One editor for a file's tests, with the extension's view on show. A test fails if anything logs an error. */
export function useEditor(options: () => LaunchOptions | Promise<LaunchOptions>, launched: (editor: Editor) => void) {
  let editor: Editor | undefined;
  beforeAll(async () => {
    const { settings, ...rest } = await options();
    launched((editor = await launchEditor({ ...rest, settings: { ...LEAN, ...settings } })));
    await editor.showView('Session Lens');
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail') await editor?.screenshot(`failed-${task.name.replace(/\W+/g, '-')}`);
    await editor?.page.keyboard.press('Escape');
    expect(editor?.consoleErrors.splice(0)).toEqual([]);
  });
  afterAll(() => editor?.close());
}

/** A recorded history, with its main project open in a folder other than the one that it was recorded in. */
export function recordedHistory(name: string) {
  const fixture = unpackFixture(name);
  const workspace = `${fixture.unpackHome()}/shop`;
  return { ...fixture, workspace, options: { workspace, settings: { 'sessionLens.dataFolders': [fixture.dataDir] } } };
}
