import type { Page } from 'playwright-core';

const SCRIPT = `if (window !== top) {
  const focus = window.focus.bind(window);
  window.focus = () => top.document.querySelector('.quick-input-widget')?.checkVisibility() || focus();
}`;

/**
 * The editor focuses a webview's window by a message, which on a busy machine can arrive after the next quick pick has
 * opened, and closes it. This drops that late call. A page that focuses one of its own elements is not held back.
 */
export async function dropLateWebviewFocus(page: Page): Promise<void> {
  await page.addInitScript(SCRIPT);
}
