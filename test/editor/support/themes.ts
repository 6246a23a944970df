import { expect } from 'vitest';
import type { Editor, ThemeKind } from './editor';

const THEMES: [ThemeKind, string][] = [
  ['light', 'Light Modern'],
  ['highContrast', 'Default High Contrast'],
  ['dark', 'Dark Modern'],
];
/** With the side bar closed, only the activity bar is beside the page. */
const ACTIVITY_BAR_PX = 48;

/** Checks the visible page in each kind of theme, narrow and wide, and leaves screenshots in test-results. */
export async function expectAccessibleEverywhere(editor: Editor, name: string) {
  await editor.runCommand('View: Toggle Primary Side Bar Visibility');
  for (const [theme, title] of THEMES) {
    await editor.setSettings({ 'workbench.colorTheme': title }, { theme });
    for (const width of [400, 1400]) {
      await editor.page.setViewportSize({ width: width + ACTIVITY_BAR_PX, height: 900 });
      const page = editor.webview().locator('html');
      await expect.poll(() => page.evaluate(() => Math.round(innerWidth / 10) * 10)).toBe(width);
      await expect.poll(() => page.evaluate((html) => html.scrollWidth - html.clientWidth)).toBe(0);
      await expect.poll(() => editor.accessibilityViolations(), { timeout: 8000 }).toEqual([]);
      await editor.screenshot(`${name}-${theme}-${width}`);
    }
  }
  await editor.runCommand('View: Toggle Primary Side Bar Visibility');
}
