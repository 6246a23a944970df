import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Editor, launchEditor } from '../editor/support';
import { activationMs, longestTaskMs, measureStreaming } from './editor-live';
import { extensionHost, FIRST_PAINTS, firstPaint, lastAction, paintAfter } from './editor-probes';
import {
  each,
  keystrokes,
  type Measurement,
  median,
  megabytes,
  ms,
  percent,
  quantile,
  type Subject,
} from './measurement';
import { runCli } from './processes';

const START_MS = 6000;
/** V8 goes on collecting garbage for about this long after the last work. */
const SETTLE_MS = 35_000;
const IDLE_MS = 10_000;
const PAUSE_MS = 400;

/** Opens the view the moment that it exists. */
const OPEN_VIEW = `{
  const timer = setInterval(() => {
    const tab = document.querySelector('.activitybar [aria-label^="Session Lens"]');
    if (tab) clearInterval(timer), tab.click();
  }, 4);
}`;

async function treeFill(editor: Editor, activate: () => Promise<void>): Promise<number> {
  rmSync(join(editor.home, '.cache/session-lens'), { recursive: true, force: true });
  await activate();
  const painted = await firstPaint(editor.page.locator('html'), 'tree');
  await setTimeout(1500); // the log is written a moment later
  return painted - extensionHost(editor).activatedAt;
}

/** As when it has just been installed. Can also give the extension host's figures without it. */
async function inRunningEditor(editor: Editor, measuresRest: boolean) {
  await editor.runCommand('Extensions: Disable All Installed Extensions');
  await editor.reload();
  const without = measuresRest ? await atRest(editor) : await setTimeout(START_MS, undefined);
  await editor.page.evaluate(OPEN_VIEW);
  const tree = await treeFill(editor, () => editor.runCommand('Extensions: Enable All Extensions'));
  return { without, tree, activation: await activationMs(editor) };
}

async function atRest(editor: Editor) {
  await setTimeout(SETTLE_MS);
  const host = extensionHost(editor);
  const before = host.processorMs();
  await setTimeout(IDLE_MS);
  return { share: (100 * (host.processorMs() - before)) / IDLE_MS, megabytes: host.megabytes() };
}

async function openSearch(editor: Editor, text: string) {
  await editor.runCommand('Session Lens: Search Sessions');
  await editor.quickPick.type(/a phrase/, text);
  await setTimeout(PAUSE_MS);
}

async function measureTranscript(editor: Editor, { facts }: Subject): Promise<Measurement[]> {
  const page = editor.webview().locator('html');
  const inNewTab = await median(5, async () => {
    await editor.runCommand('View: Close All Editors');
    await openSearch(editor, facts.longSessionId);
    await editor.page.keyboard.press('Enter');
    const painted = await firstPaint(page, 'transcript');
    await page.locator('.summary dl').waitFor();
    return painted - (await lastAction(editor));
  });
  const switchTo = async (sessionId: string) => {
    const before = await page.locator('.message').first().getAttribute('data-id');
    await openSearch(editor, sessionId);
    const differs = `(document.querySelector('.message')?.dataset.id ?? '${before}') !== '${before}'`;
    const painted = await paintAfter(page, differs, () => editor.page.keyboard.press('Enter'));
    await page.locator('.summary dl').waitFor();
    return painted - (await lastAction(editor));
  };
  const switches = await each([0, 1, 2, 3, 4], async () => [
    await switchTo(facts.typicalSessionId),
    await switchTo(facts.longSessionId),
  ]);
  const turns = page.locator('nav button');
  const count = await turns.count();
  const jumps = await each([0.9, 0.2, 0.7, 0.4, 0.99, 0.1, 0.55], async (share) => {
    await setTimeout(PAUSE_MS);
    return turns.nth(Math.floor(share * count)).evaluate((button: HTMLElement) => {
      const [start, before] = [performance.now(), document.querySelector('.revealed')];
      button.click();
      return new Promise<number>((resolve) => {
        const timer = setInterval(() => {
          if ((document.querySelector('.revealed') ?? before) === before) return;
          clearInterval(timer);
          requestAnimationFrame(() => resolve(performance.now() - start));
        });
      });
    });
  });
  return [
    ms(
      'Typical session painted, in the open tab',
      quantile(
        switches.map(([time]) => time!),
        0.5,
      ),
    ),
    ms(
      '2,500 messages painted, in the open tab',
      quantile(
        switches.map(([, time]) => time!),
        0.5,
      ),
      300,
    ),
    ms('2,500 messages painted, in a new tab', inNewTab, 300),
    ms('Jump to a turn', quantile(jumps, 0.5), 100),
  ];
}

async function measurePalette(editor: Editor, { facts }: Subject): Promise<Measurement[]> {
  const workbench = editor.page.locator('html');
  const rows = `document.querySelector('.quick-input-list .monaco-list').getAttribute('aria-activedescendant') + document.querySelector('.quick-input-list').textContent`;
  await openSearch(editor, 'warm');
  const times = await each(keystrokes(facts, 2), async (text) => {
    await editor.quickPick.input.fill(text.slice(0, -1));
    await setTimeout(150);
    const before = JSON.stringify(await editor.page.evaluate(rows));
    // A key that changes no row cannot be timed.
    const deadline = Date.now() + 700;
    const painted = await paintAfter(workbench, `${rows} !== ${before} || Date.now() > ${deadline}`, () =>
      editor.page.keyboard.type(text.at(-1)!),
    );
    return painted > deadline ? [] : painted - (await lastAction(editor));
  });
  await editor.quickPick.dismiss();
  return [
    ms('Key to rows in the palette, median', quantile(times.flat(), 0.5)),
    ms('Key to rows in the palette, 95th percentile', quantile(times.flat(), 0.95), 50),
  ];
}

async function measureDashboard(editor: Editor): Promise<Measurement[]> {
  const page = editor.webview().locator('html');
  const opening = await median(5, async () => {
    await editor.runCommand('View: Close All Editors');
    await setTimeout(PAUSE_MS);
    await editor.runCommand('Session Lens: Show Cost Dashboard');
    return (await firstPaint(page, 'dashboard')) - (await lastAction(editor));
  });
  await page.getByRole('combobox', { name: 'Range' }).click();
  await page.getByRole('option', { name: 'All time' }).click();
  const filtering = await median(7, async () => {
    await page.getByRole('combobox', { name: 'Project' }).focus();
    await setTimeout(PAUSE_MS * 2);
    const totals = `document.querySelector('main').textContent.replace(/\\s+/g, '').slice(0, 200)`;
    const before = JSON.stringify(await page.evaluate((_, script) => (0, eval)(script), totals));
    await page.evaluate(() => addEventListener('keydown', () => (window['actedAt'] = Date.now()), true));
    const painted = await paintAfter(page, `${totals} !== ${before}`, () => editor.page.keyboard.press('ArrowDown'));
    return painted - (await page.evaluate(() => window['actedAt']));
  });
  return [ms('Dashboard painted, in a new tab', opening, 300), ms('Dashboard filter changed', filtering, 50)];
}

/** The packaged extension in code-server and headless Chromium, which share the machine's cores with it. */
export async function measureEditor(subject: Subject): Promise<Measurement[]> {
  const { dataDir, cacheDir, facts } = subject;
  for (const args of [['token-usage'], ['file-history', facts.muchEditedFile], ['search', 'warm']])
    runCli(subject, ...args);
  const editor = await launchEditor({
    env: { TZ: 'UTC', XDG_DATA_HOME: join(dataDir, '..') },
    // The editor's search for open ports would count as the extension's work.
    settings: { 'remote.autoForwardPortsSource': 'output' },
  });
  try {
    await editor.page.addInitScript(FIRST_PAINTS);
    await editor.showView('Session Lens');
    const starting = await median(3, () => treeFill(editor, () => editor.reload()));
    const enabling = await each([false, false, true], (measuresRest) => inRunningEditor(editor, measuresRest));
    const without = enabling.at(-1)!.without!;
    // The folder's name is the same, since both read the same place.
    cpSync(cacheDir, join(editor.home, '.cache/session-lens'), { recursive: true });
    await editor.reload();
    const rest = await atRest(editor);
    const typical = (name: 'tree' | 'activation') => median(enabling.length, (run) => enabling[run]![name]);
    const everyday = async () => {
      await openSearch(editor, facts.commonWords[0]!);
      await editor.page.keyboard.press('Enter');
      await measureStreaming(editor, subject);
    };
    return [
      ms('Activation', await typical('activation'), 30),
      ms('Activation to a filled tree, empty cache', await typical('tree'), 300),
      ms('The same while the editor itself is starting', starting),
      ...(await measureTranscript(editor, subject)),
      ...(await measurePalette(editor, subject)),
      ...(await measureDashboard(editor)),
      ...(await measureStreaming(editor, subject)),
      percent('Share of a core added at rest', Math.max(0, rest.share - without.share)),
      megabytes('Memory added at rest', rest.megabytes - without.megabytes, 150),
      ms('Longest task on the extension host', await longestTaskMs(editor, everyday), 16),
    ];
  } finally {
    await editor.close();
  }
}
