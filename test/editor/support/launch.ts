import type { Browser, ViewportSize } from 'playwright-core';
import { type CodeServer, serveEditor } from '../../../scripts/support/code-server';
import { Profile, type Settings } from '../../../scripts/support/profile';
import { packagedExtension } from '../../../scripts/support/project';
import { launchBrowser } from './browser';
import { Editor } from './editor';
import { dropLateWebviewFocus } from './late-focus';

const ACTION_TIMEOUT_MS = 60_000;
const DEFAULT_VIEWPORT = { width: 1400, height: 900 };

/** Keeps what tests look at in the DOM, and the same from run to run. */
const TEST_SETTINGS: Settings = {
  'files.simpleDialog.enable': true,
  'terminal.integrated.enablePersistentSessions': false,
  'terminal.integrated.gpuAcceleration': 'off',
  'window.dialogStyle': 'custom',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.reduceMotion': 'on',
};

export interface LaunchOptions {
  /** The folder to open. Without one the window is empty. */
  workspace?: string;
  /** For the extension host and terminals, which otherwise get only PATH and a throwaway HOME. */
  env?: NodeJS.ProcessEnv;
  settings?: Settings;
  viewport?: ViewportSize;
  /** Defaults to what `npm run package` built. */
  vsix?: string;
}

/** Starts code-server with the extension in a throwaway profile, and opens it in headless Chromium. */
export async function launchEditor(options: LaunchOptions = {}): Promise<Editor> {
  const { workspace, env, settings, viewport = DEFAULT_VIEWPORT, vsix = packagedExtension() } = options;
  const profile = new Profile({ ...TEST_SETTINGS, ...settings });
  let server: CodeServer | undefined;
  let browser: Browser | undefined;
  let closing: Promise<void> | undefined;
  const release = async (): Promise<void> => {
    await Promise.all([browser?.close(), server?.stop()]).finally(() => profile.remove());
  };
  const close = (): Promise<void> => (closing ??= release());

  try {
    server = await serveEditor({ profile, vsix, folder: workspace, env });
    browser = await launchBrowser();
    const page = await browser.newPage({
      viewport,
      locale: 'en-US',
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    page.setDefaultTimeout(ACTION_TIMEOUT_MS);
    const editor = new Editor(page, profile, close);
    await dropLateWebviewFocus(page);
    await page.goto(server.url);
    await editor.waitUntilReady();
    return editor;
  } catch (error) {
    await close();
    throw error;
  }
}
