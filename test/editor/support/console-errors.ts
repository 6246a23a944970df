import type { Page } from 'playwright-core';

/** What code-server logs with no extension at all. */
const EDITOR_NOISE = [
  // The signing module is not part of the open-source build.
  /\bvsda(_bg)?\.(js|wasm)/,
  // From one of its own extensions.
  /The `punycode` module is deprecated/,
  // Logged on every reload.
  /Long running operations during shutdown are unsupported in the web/,
];

/** A list that grows with the errors of the workbench, the extension host and webviews, CSP violations included. */
export function collectConsoleErrors(page: Page): string[] {
  const errors: string[] = [];
  const record = (error: string): void => {
    if (!EDITOR_NOISE.some((noise) => noise.test(error))) errors.push(error);
  };
  page.on('console', (message) => {
    if (message.type() === 'error') record(`${message.text()} (${message.location().url})`);
  });
  page.on('pageerror', (error) => record(error.stack || error.message));
  return errors;
}
