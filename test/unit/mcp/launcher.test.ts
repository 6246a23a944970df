import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Launcher } from '../../../src/editor/agents/launcher';
import { CLI } from '../../support/mcp-client';
import { temporaryFolder } from '../../support/temporary';
import { WrittenHistory } from '../../support/written-history';

describe.skipIf(process.platform === 'win32')('the launcher', () => {
  const home = temporaryFolder();
  const launcher = new Launcher(join(home, `Zoë's "storage" $HOME`));
  const flags = [`--extra-data-dir=${new WrittenHistory('1.x').session('ses_a').save().dataDir}`];

  test('needs no Node on the PATH, and its server outlives an extension update', async () => {
    const [old, updated] = [join(home, 'lens-1'), join(home, 'lens-2')];
    cpSync(dirname(CLI), join(old, 'dist'), { recursive: true });
    cpSync(join(CLI, '../../package.json'), join(old, 'package.json'));
    await launcher.write({ runtime: process.execPath, script: join(old, 'dist/cli.js'), flags });
    const client = new Client({ name: 'test', version: '1' });
    onTestFinished(() => client.close());
    await client.connect(
      new StdioClientTransport({ command: launcher.command, args: ['mcp'], env: { PATH: '', HOME: home } }),
    );

    renameSync(old, updated);
    await launcher.write({ runtime: process.execPath, script: join(updated, 'dist/cli.js'), flags });
    const { structuredContent } = await client.callTool({ name: 'list_sessions', arguments: { project: 'all' } });
    expect(structuredContent).toMatchObject({ sessions: [{ id: 'ses_a' }] });
  });

  test("uses Node while the editor's runtime is gone, and otherwise says what to do", async () => {
    await launcher.write({ runtime: join(home, 'removed'), script: CLI, flags });
    const env = { HOME: home, PATH: dirname(process.execPath) };
    expect(execFileSync(launcher.command, ['list-sessions'], { env }).toString()).toContain('ses_a');
    const { status, stderr } = spawnSync(launcher.command, ['list-sessions'], { env: { PATH: home } });
    expect([status, String(stderr)]).toEqual([127, expect.stringContaining('Open it once')]);
  });
});
