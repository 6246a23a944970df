// What the extension costs its host: on activation, in its longest task, and while an agent writes.
import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Editor } from '../editor/support';
import { extensionHost, paintAfter } from './editor-probes';
import { type Measurement, median, ms, percent, type Subject } from './measurement';
import { Agent } from './streaming';

const STREAM_MS = 16_000;

/** Loading the code and calling `activate`, as the editor's own list of running extensions gives it. */
export async function activationMs(editor: Editor): Promise<number> {
  await editor.runCommand('Developer: Show Running Extensions');
  const row = editor.page.locator('.runtime-extensions-editor .extension', { hasText: 'Session Lens' });
  const time = Number(/(\d+)ms/.exec(await row.locator('.activation-time').innerText())![1]);
  await editor.runCommand('View: Close All Editors');
  return time;
}

/** With the tree and the growing transcript both on show. */
export async function measureStreaming(editor: Editor, subject: Subject): Promise<Measurement[]> {
  if (subject.layout === 'legacy') return [];
  const agent = new Agent(subject);
  try {
    const appearing = await median(5, async (run) => {
      await setTimeout(2000 + run * 80); // at another point of the wait between looks
      const isShown = `document.querySelector('.sidebar').textContent.includes('Live work ${run}')`;
      let written = 0;
      const write = async () => void (agent.start(`Live work ${run}`), (written = Date.now()));
      return (await paintAfter(editor.page.locator('html'), isShown, write)) - written;
    });
    await editor.treeItem('Live work 4').click();
    await agent.stream(STREAM_MS / 2);
    const host = extensionHost(editor);
    const [before, start] = [host.processorMs(), performance.now()];
    await agent.stream(STREAM_MS);
    const share = (100 * (host.processorMs() - before)) / (performance.now() - start);
    await editor.runCommand('View: Close All Editors');
    return [ms('New session shown', appearing, 1000), percent('Share of a core while an agent streams', share, 5)];
  } finally {
    agent.close();
  }
}

/**
 * The longest that the extension host's thread was held up during `work`, by any extension or by other processes.
 * It adds a timer to the installed copy, so it must be measured last.
 */
export async function longestTaskMs(editor: Editor, work: () => Promise<unknown>): Promise<number> {
  const extensions = join(dirname(editor.home), 'extensions');
  const installed = readdirSync(extensions).find((name) => name.startsWith('session-lens'))!;
  const report = join(editor.home, 'longest-task');
  appendFileSync(
    join(extensions, installed, 'dist/extension.cjs'),
    `;{ const fs = require('node:fs'), report = ${JSON.stringify(report)};
        const delays = require('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 });
        delays.enable();
        setInterval(() => (fs.existsSync(report) || delays.reset(), fs.writeFileSync(report, String(delays.max / 1e6))), 250); }`,
  );
  await editor.reload();
  await setTimeout(10_000); // the editor's own extensions have started by then
  rmSync(report);
  await work();
  await setTimeout(400);
  return Number(readFileSync(report, 'utf8'));
}
