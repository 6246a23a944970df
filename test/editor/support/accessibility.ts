import axe from 'axe-core';
import type { FrameLocator } from 'playwright-core';

// A webview is transparent, and axe would judge contrast against white unless given the colour behind it.
// Preloading stays off because it fetches style sheets, which the CSP blocks.
const AUDIT_SCRIPT = `${axe.source};
  document.documentElement.style.backgroundColor = 'var(--vscode-editor-background)';
  axe
    .run(document, { preload: false, resultTypes: ['violations'] })
    .finally(() => document.documentElement.style.removeProperty('background-color'));`;

export interface AccessibilityViolation {
  rule: string;
  help: string;
  /** The markup of each offending element, with what is wrong with it. */
  elements: string[];
}

export async function findAccessibilityViolations(frame: FrameLocator): Promise<AccessibilityViolation[]> {
  // Code evaluated through the debugging protocol is exempt from the CSP, which would block a script element.
  const { violations } = await frame
    .locator('html')
    .evaluate((_html, script) => (0, eval)(script) as Promise<axe.AxeResults>, AUDIT_SCRIPT);
  return violations.map(({ id, help, nodes }) => ({
    rule: id,
    help,
    elements: nodes.map(({ html, failureSummary }) => `${html}\n${failureSummary ?? ''}`),
  }));
}
