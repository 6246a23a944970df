// Clocks inside the browser and on the extension host, since the driver's own waiting is too coarse.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Locator } from 'playwright-core';
import type { Editor } from '../editor/support';

/** Runs in every frame as it loads, and notes when each kind of content is first painted. */
export const FIRST_PAINTS = `{
  const selectors = { tree: '.sidebar [role=treeitem][aria-label*=" session"]', transcript: 'lens-page .message', dashboard: 'lens-chart canvas' };
  window.painted = {};
  const timer = setInterval(() => {
    const [name] = Object.entries(selectors).find(([, selector]) => document.querySelector(selector)) ?? [];
    if (name || performance.now() > 60000) clearInterval(timer);
    if (name) requestAnimationFrame(() => (painted[name] = Date.now()));
  }, 4);
  for (const type of ['pointerup', 'keydown']) addEventListener(type, () => (window.actedAt = Date.now()), true);
}`;

const inFrame = (root: Locator, script: string) => root.evaluate((_, own) => (0, eval)(own), script);

export async function firstPaint(root: Locator, name: string): Promise<number> {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await setTimeout(200)) {
    const time = await inFrame(root, `painted.${name}`);
    if (time) return time;
  }
  throw new Error(`The ${name} was never painted.`);
}

/** When the workbench last got a click or a key. */
export const lastAction = (editor: Editor): Promise<number> => editor.page.evaluate('actedAt');

/** The time of the first frame in which `condition`, a script, holds after `act`. */
export async function paintAfter(root: Locator, condition: string, act: () => Promise<unknown>): Promise<number> {
  await inFrame(
    root,
    `void (window.paint = new Promise((resolve) => (function look() { (${condition}) ? resolve(Date.now()) : requestAnimationFrame(look) })()))`,
  );
  await act();
  return inFrame(
    root,
    `Promise.race([paint, new Promise((_, reject) => setTimeout(reject, 30000, new Error('Never painted')))])`,
  );
}

/** From the editor's own log. */
export function extensionHost(editor: Editor) {
  const logs = join(dirname(editor.home), 'data/logs');
  const text = readdirSync(logs, { recursive: true })
    .filter((name) => String(name).endsWith('remoteexthost.log'))
    .sort()
    .map((name) => readFileSync(join(logs, String(name)), 'utf8'))
    .at(-1)!;
  const pid = /Extension host with pid (\d+) started/.exec(text)![1];
  const activation = /^(\S+) (\S+) .*_doActivateExtension session-lens/m.exec(text);
  return {
    activatedAt: activation ? Date.parse(`${activation[1]}T${activation[2]}Z`) : NaN,
    /** Linux counts in hundredths of a second. */
    processorMs: () =>
      readFileSync(`/proc/${pid}/stat`, 'utf8')
        .split(') ')[1]!
        .split(' ')
        .slice(11, 13)
        .reduce((sum, ticks) => sum + Number(ticks) * 10, 0),
    megabytes: () => (Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) * 1024) / 1e6,
  };
}
