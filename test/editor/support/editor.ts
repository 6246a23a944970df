import { basename, join } from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import type { Profile, Settings } from '../../../scripts/support/profile';
import { projectRoot } from '../../../scripts/support/project';
import { type AccessibilityViolation, findAccessibilityViolations } from './accessibility';
import { collectConsoleErrors } from './console-errors';
import { QuickPick } from './quick-pick';

const VISIBLE_WEBVIEW = 'iframe.webview.ready:visible';
/** How the workbench and a webview each mark the kind of theme on show. */
const THEME_MARKS = {
  dark: { workbench: 'vs-dark', webview: 'vscode-dark' },
  light: { workbench: 'vs', webview: 'vscode-light' },
  highContrast: { workbench: 'hc-black', webview: 'vscode-high-contrast' },
  highContrastLight: { workbench: 'hc-light', webview: 'vscode-high-contrast-light' },
};
const ATTEMPTS = 20;
const ATTEMPT_MS = 3_000;

export type ThemeKind = keyof typeof THEME_MARKS;

/** A running editor, driven as a user would. */
export class Editor {
  readonly home: string;
  readonly quickPick: QuickPick;
  readonly consoleErrors: string[];

  constructor(
    readonly page: Page,
    private readonly profile: Profile,
    readonly close: () => Promise<void>,
  ) {
    this.home = profile.home;
    this.quickPick = new QuickPick(page);
    this.consoleErrors = collectConsoleErrors(page);
  }

  /** Takes the whole title as the palette shows it, category included. */
  async runCommand(title: string): Promise<void> {
    await this.chooseInPalette(`>${title}`, title);
  }

  async openFile(relativePath: string): Promise<void> {
    const name = basename(relativePath);
    await this.chooseInPalette(relativePath, name);
    await this.page.locator('.editor-group-container.active .tab.active', { hasText: name }).waitFor();
  }

  async showView(activityBarName: string): Promise<void> {
    const tab = this.page.locator('.activitybar').getByRole('tab', { name: activityBarName });
    // Clicking the tab of the view on show would hide the side bar.
    if ((await tab.getAttribute('aria-selected')) !== 'true') await tab.click();
    await tab.and(this.page.locator('[aria-selected=true]')).waitFor();
  }

  /** Matches the accessible name, which is the item's accessibility label or tooltip when it has one. */
  treeItem(name: string | RegExp): Locator {
    return this.page.getByRole('treeitem', { name });
  }

  view(title: string): Locator {
    return this.page.locator('.pane', { has: this.page.locator('.pane-header .title', { hasText: title }) });
  }

  /** The labels of the rows that a view has scrolled into sight. */
  rowsOf(viewTitle: string): Promise<string[]> {
    return this.view(viewTitle).getByRole('treeitem').locator('.label-name').allInnerTexts();
  }

  /** Tries again if the tree is redrawn under the pointer, which closes a tooltip. */
  async tooltipOf(row: Locator): Promise<Locator> {
    const tooltip = this.page.locator('.workbench-hover');
    for (let attempt = 1; ; attempt++) {
      await this.page.mouse.move(700, 5);
      await row.hover({ position: { x: 80, y: 10 } });
      await this.page.waitForTimeout(ATTEMPT_MS / 2);
      if ((await tooltip.isVisible()) || attempt === ATTEMPTS) return tooltip;
    }
  }

  async chooseInMenu(target: Locator, title: string): Promise<void> {
    await target.click({ button: 'right' });
    // The menu ignores a click that comes right after it opens.
    await this.page.getByRole('menuitem', { name: title }).hover();
    await this.page.keyboard.press('Enter');
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator('.notification-list-item', { hasText: text }).first();
  }

  activeTab(): Promise<string> {
    return this.page.locator('.editor-group-container.active .tab.active').innerText();
  }

  clipboard(): Promise<string> {
    return this.page.evaluate('navigator.clipboard.readText()');
  }

  /** Answers the editor's own dialog for a file or folder. */
  async choosePath(path: string): Promise<void> {
    const confirm = this.quickPick.widget.getByRole('button', { name: /^(OK|Resume Here)$/ });
    await confirm.waitFor();
    await this.quickPick.option('..').waitFor();
    await this.quickPick.input.fill(path);
    // It checks the path as it is typed, and ignores a choice made meanwhile.
    await this.page.waitForTimeout(500);
    await confirm.click();
  }

  /** The content of the visible webview. With several on screen, say which, in order of creation. */
  webview(index?: number): FrameLocator {
    const hosts = this.page.locator(VISIBLE_WEBVIEW);
    return (index === undefined ? hosts : hosts.nth(index)).contentFrame().locator('#active-frame').contentFrame();
  }

  /** The editor applies changes a moment later. Give `theme` to wait until one of that kind is showing. */
  async setSettings(changes: Settings, { theme }: { theme?: ThemeKind } = {}): Promise<void> {
    this.profile.updateSettings(changes);
    if (!theme) return;
    await this.page.locator(`.monaco-workbench.${THEME_MARKS[theme].workbench}`).waitFor();
    const webviewCount = await this.page.locator(VISIBLE_WEBVIEW).count();
    for (let index = 0; index < webviewCount; index++) {
      const body = this.webview(index).locator(`body[data-vscode-theme-kind=${THEME_MARKS[theme].webview}]`);
      await body.waitFor({ state: 'attached' });
    }
  }

  /** Reloads the window, which restarts the extension host and restores open editors. */
  async reload(): Promise<void> {
    // Unlike the browser's reload, the command saves the workbench's state first.
    await Promise.all([this.page.waitForEvent('load'), this.runCommand('Developer: Reload Window')]);
    await this.waitUntilReady();
  }

  async waitUntilReady(): Promise<void> {
    await this.page.waitForFunction(`performance.getEntriesByName('code/didStartWorkbench').length > 0`);
  }

  /** Saves test-results/<name>.png and returns its path. */
  async screenshot(name: string): Promise<string> {
    const path = join(projectRoot, 'test-results', `${name}.png`);
    await this.page.screenshot({ path });
    return path;
  }

  accessibilityViolations(): Promise<AccessibilityViolation[]> {
    return findAccessibilityViolations(this.webview());
  }

  /** Retries, as the palette lists only what existed when it opened, and closes if something takes the focus. */
  private async chooseInPalette(query: string, label: string): Promise<void> {
    const { input, options, widget } = this.quickPick;
    const exactLabel = this.page.locator('.label-name').getByText(label, { exact: true });
    const row = options.filter({ has: exactLabel }).first();
    const patience = { timeout: ATTEMPT_MS };
    for (let attempt = 1; ; attempt++) {
      try {
        if (await widget.isVisible()) await input.press('Escape', patience);
        await this.page.keyboard.press('F1');
        await input.fill(query, patience);
        await row.waitFor(patience);
        break;
      } catch (error) {
        if (attempt === ATTEMPTS) throw new Error(`The palette never offered "${label}".`, { cause: error });
      }
    }
    await row.click();
  }
}
