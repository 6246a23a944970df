// Real OpenCode, configured by our own code, starts the server through the launcher and calls it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Launcher } from '../../src/editor/agents/launcher';
import { applyConfigChange, planMcpServer } from '../../src/opencode/mcp-config';
import { lensOn } from '../support/lens';
import { CLI } from '../support/mcp-client';
import { type Generation, Hold, startOpenCode } from './support';
import { converse } from './support/user';

test.each<[Generation, string, object]>([
  ['1.x', 'a plain config', {}],
  ['2.x', 'a plain config', {}],
  ['1.x', "a config in 2.x's form", { mcp: { servers: {} } }],
  ['2.x', "a config in 2.x's form", { mcp: { servers: {} } }],
])('%s with %s gets answers about its own project', async (generation, _, config) => {
  const openCode = await startOpenCode(generation, {
    config,
    async prepare({ path, env }) {
      const file = join(path, '.config/opencode/opencode.json');
      writeFileSync(file, `// Mine\n${readFileSync(file, 'utf8')}`.replaceAll('\n', '\r\n'));
      const launcher = new Launcher(join(path, 'Application Support'));
      await launcher.write({ runtime: process.execPath, script: CLI, flags: [] });
      await applyConfigChange(planMcpServer([launcher.command, 'mcp'], env));
    },
  });
  onTestFinished(() => openCode.stop());
  await openCode.waitForMcp('session-lens');
  const earlier = await converse(openCode, 'The marmoset cache is stale');
  const elsewhere = await converse(openCode, 'Another marmoset', join(openCode.home, 'tmp'));

  const hold = new Hold();
  openCode.model.script('Seen it before?', [
    { calls: [openCode.mcpCall('session-lens', 'agent_search', { query: 'marmoset' })], hold },
    { text: 'Yes.' },
  ]);
  const id = await openCode.create();
  await openCode.prompt(id, 'Seen it before?');
  await hold.reached;
  const followed = await lensOn(openCode.dataDir).ask(
    'subscribe-session',
    { sessionId: id },
    { onProgress: hold.release },
  );

  const answer = openCode.model.requests.flatMap(({ messages }) => messages).findLast(({ role }) => role === 'tool');
  expect(answer?.text).toContain(earlier);
  expect(answer?.text).toContain('The marmoset cache is stale');
  expect(answer?.text).not.toContain(elsewhere);
  expect(followed.state).toBe('ended');
  expect(followed.events.filter(({ type, status }) => type !== 'notice' && status !== 'running')).toMatchObject([
    { type: 'prompt' },
    { type: 'tool', status: 'completed' },
    { type: 'reply', text: 'Yes.' },
  ]);
});
