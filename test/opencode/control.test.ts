import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { provideOpenCode } from '../../scripts/support/opencode-install';
import {
  archiveSession,
  deleteSession,
  forkSession,
  renameSession,
  resumeCommand,
  runningSessions,
  type ServerSettings,
} from '../../src/opencode/server/control';
import { lensOn } from '../support/lens';
import { type Generation, Hold, type OpenCode, startOpenCode } from './support';
import { becomeUserOf, converse, serverOnly, storedSession, storedSessions, targetOf } from './support/user';

const AWKWARD_TITLE = `--help "a" 'b' $(touch x) \`id\` ; & | %PATH% \\ ../ naïve 日本語 🛒`;
const INSTALLED: ServerSettings = { program: 'opencode' };

describe.each<Generation>(['1.x', '2.x'])('OpenCode %s', (generation) => {
  let openCode: OpenCode;
  const prepared = new Map<string, Awaited<ReturnType<typeof prepareSessions>>>();

  async function prepareSessions(name: string) {
    const folder = join(openCode.home, `${name} & gone #1`);
    mkdirSync(folder);
    openCode.model.script('Delegate', [{ calls: [openCode.subagentCall('Count the exports')] }]);
    const sessions = {
      plain: await converse(openCode, 'Explain the cart'),
      parent: await converse(openCode, 'Delegate the audit'),
      homeless: await converse(openCode, 'Tidy up', folder),
    };
    rmSync(folder, { recursive: true });
    return sessions;
  }

  function actsOnSessions(name: string, settings: () => ServerSettings): void {
    const session = (kind: 'plain' | 'parent' | 'homeless') => targetOf(openCode, prepared.get(name)![kind]);

    test('renames', async () => {
      const target = await session('plain');
      await renameSession(settings(), target, AWKWARD_TITLE);
      expect((await storedSession(openCode, target.id))?.title).toBe(AWKWARD_TITLE);
    });

    test('archives and unarchives', async () => {
      const target = await session('plain');
      await archiveSession(settings(), target, true);
      expect(await storedSession(openCode, target.id)).toHaveProperty('archived', true);
      await archiveSession(settings(), target, false);
      expect(await storedSession(openCode, target.id)).not.toHaveProperty('archived');
    });

    test('forks', async () => {
      const target = await session('plain');
      const sessionId = await forkSession(settings(), target);
      expect(sessionId).not.toBe(target.id);
      expect(await storedSession(openCode, sessionId)).toMatchObject({ directory: openCode.workspace, parentId: null });
      const { messages } = await lensOn(openCode.dataDir).ask('session-transcript', { sessionId });
      expect(messages.flatMap(({ parts }) => parts)).toContainEqual({ type: 'text', text: 'Explain the cart' });
    });

    test('deletes a session with its subagent, and nothing else', async () => {
      const target = await session('parent');
      const before = await storedSessions(openCode);
      const others = before.filter(({ id, parentId }) => id !== target.id && parentId !== target.id);
      expect(before.length - others.length).toBe(2);
      await deleteSession(settings(), target);
      expect(await storedSessions(openCode)).toEqual(others);
    });

    test('forks and deletes a session whose folder is gone', async () => {
      const target = await session('homeless');
      expect(await storedSession(openCode, await forkSession(settings(), target))).toBeDefined();
      await deleteSession(settings(), target);
      expect(await storedSession(openCode, target.id)).toBeUndefined();
      expect(existsSync(target.directory)).toBe(false);
    });
  }

  beforeAll(async () => {
    openCode = await startOpenCode(generation, { service: generation === '2.x' });
    for (const name of ['running', 'stopped']) prepared.set(name, await prepareSessions(name));
  });
  beforeEach(() => becomeUserOf(openCode));
  afterEach(() => vi.unstubAllEnvs());
  afterAll(() => openCode?.stop());

  describe('with its server running', () => {
    test('sees a session run and finish', async () => {
      const hold = new Hold();
      openCode.model.script('Take your time', [{ text: 'Thinking', hold }]);
      const id = await openCode.create('Slow');
      const running = () => runningSessions(serverOnly(openCode), [openCode.workspace, join(openCode.home, 'gone')]);
      await openCode.prompt(id, 'Take your time');
      await hold.reached;
      await expect.poll(running).toEqual(new Set([id]));
      hold.release();
      await openCode.waitUntilIdle(id);
      await expect.poll(running).toEqual(new Set());
    });

    actsOnSessions('running', () => serverOnly(openCode));

    test.runIf(generation === '1.x')('reports a wrong or missing password', async () => {
      const wrong = { ...serverOnly(openCode), password: 'wröng 日本' };
      const target = await targetOf(openCode, prepared.get('running')!.plain);
      await expect(runningSessions(wrong, [])).rejects.toThrow(`${openCode.url} refused the password`);
      await expect(renameSession(wrong, target, 'New')).rejects.toThrow('refused the password');
      await expect(runningSessions({ ...wrong, password: undefined }, [])).rejects.toThrow('needs a password');
    });

    test("deletes the copy in another channel's database too, which that server does not have open", async () => {
      const id = await openCode.create('Stored twice');
      const otherChannel = join(openCode.dataDir, 'opencode-local.db');
      for (const suffix of ['', '-wal']) copyFileSync(openCode.database + suffix, otherChannel + suffix);
      onTestFinished(() => ['', '-wal', '-shm'].forEach((suffix) => rmSync(otherChannel + suffix, { force: true })));
      const settings = { ...serverOnly(openCode), ...INSTALLED };
      const target = await targetOf(openCode, id);
      target.copies = [otherChannel, openCode.database].map((source) => ({ source, layout: generation }));

      const { args, env } = await resumeCommand(settings, target);
      expect(args.includes('--standalone')).toBe(generation === '2.x');
      expect(env).toEqual({ OPENCODE_DB: otherChannel });
      await deleteSession(settings, target);
      expect(await storedSession(openCode, id)).toBeUndefined();
    });
  });

  describe('with no server', () => {
    const plain = () => targetOf(openCode, prepared.get('stopped')!.plain);
    // As a crash would, which leaves service.json behind.
    beforeAll(() => openCode.stopServer('SIGKILL'));

    test('does not know what is running', async () => {
      expect(await runningSessions(serverOnly(openCode), [openCode.workspace])).toBeUndefined();
    });

    actsOnSessions('stopped', () => INSTALLED);

    test("stops its server, even behind a launcher, and runs none of the project's plugins", async () => {
      const [launcher, pidFile, pluginMark] = ['launcher', 'pid', 'plugin-ran'].map((name) =>
        join(openCode.home, name),
      );
      writeFileSync(launcher, `#!/bin/sh\nopencode "$@" &\necho $! > '${pidFile}'\nwait\n`, { mode: 0o755 });
      const plugins = join(openCode.workspace, '.opencode/plugin');
      mkdirSync(plugins, { recursive: true });
      onTestFinished(() => rmSync(join(plugins, '..'), { recursive: true }));
      writeFileSync(join(plugins, 'mark.js'), `(await import('node:fs')).writeFileSync('${pluginMark}', '');`);

      await renameSession({ program: '~/launcher' }, await plain(), 'Launched');
      const pid = Number(readFileSync(pidFile, 'utf8'));
      await expect.poll(() => existsSync(`/proc/${pid}/cwd`)).toBe(false);
      expect(existsSync(pluginMark)).toBe(false);
    });

    test('says so when the session has since been deleted', async () => {
      const target = { ...(await plain()), id: 'ses_deleted' };
      await expect(deleteSession(INSTALLED, target)).rejects.toThrow(
        `does not find this session in ${openCode.database}`,
      );
    });

    test('refuses the other generation, and leaves the database as it was', async () => {
      vi.stubEnv('PATH', '');
      const settings = { program: provideOpenCode(generation === '1.x' ? '2.x' : '1.x') };
      const [target, before] = [await plain(), readFileSync(openCode.database)];
      const message = `stored by OpenCode ${generation}, but ${settings.program} is version`;
      await expect(deleteSession(settings, target)).rejects.toThrow(message);
      await expect(resumeCommand(settings, target)).rejects.toThrow(message);
      expect(readFileSync(openCode.database).equals(before)).toBe(true);
    });

    test('tells the generation of a preview build, whose version does not say', async () => {
      const preview = (of: Generation) => {
        const program = join(openCode.home, `preview-${of}`);
        const script = `#!/bin/sh\n[ "$1" = --version ] && exec echo 0.0.0-dev-202701010000\nexec ${provideOpenCode(of)} "$@"\n`;
        writeFileSync(program, script, { mode: 0o755 });
        return { program };
      };
      vi.stubEnv('PATH', '/usr/bin:/bin');
      expect(await resumeCommand(preview(generation), await plain())).toMatchObject(preview(generation));
      await expect(resumeCommand(preview(generation === '1.x' ? '2.x' : '1.x'), await plain())).rejects.toThrow(
        'is version 0.0.0-dev',
      );
    });

    test('names a missing program', async () => {
      vi.stubEnv('PATH', '');
      await expect(forkSession(INSTALLED, await plain())).rejects.toThrow('The program "opencode" was not found');
    });

    test('gives a command that opens the session in a terminal', async () => {
      const target = await plain();
      const { program, args, env } = await resumeCommand(INSTALLED, target);
      expect([program, ...args]).toEqual([openCode.program, '--session', target.id]);

      // `script` provides the terminal.
      const line = `stty rows 40 cols 120; exec '${program}' ${args.join(' ')}`;
      const terminal = spawn('script', ['--quiet', '--command', line, '/dev/null'], {
        cwd: target.directory,
        env: { ...openCode.env, ...env, TERM: 'xterm-256color' },
      });
      const exited = once(terminal, 'exit');
      onTestFinished(async () => void (terminal.kill(), await exited));
      let screen = '';
      terminal.stdout.on('data', (chunk: Buffer) => (screen += chunk.toString()));
      await expect.poll(() => screen.includes('Explain the cart')).toBe(true);
    });
  });
});
