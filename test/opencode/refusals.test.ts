// What is turned down before OpenCode is asked anything.
import { mkdirSync, writeFileSync } from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { renameSession, resumeCommand, runningSessions, type Target } from '../../src/opencode/server/control';
import { temporaryFolder } from '../support/temporary';

const settings = { program: 'opencode' };
let home: string;
let target: Target;

beforeEach(() => {
  home = temporaryFolder();
  vi.stubEnv('XDG_STATE_HOME', home);
  vi.stubEnv('PATH', home);
  const source = join(home, 'opencode.db');
  writeFileSync(source, '');
  target = { id: 'ses_1', directory: home, copies: [{ source, layout: '1.x' }] };
});

test.each<[Partial<Target>, string]>([
  [{ copies: [] }, 'not in your own OpenCode data'],
  [{ copies: [{ source: 'storage', layout: 'json' }] }, 'only in the JSON files'],
  [{ copies: [{ source: 'removed.db', layout: '2.x' }] }, 'removed.db no longer exists'],
  [{ id: '--auto' }, 'id is not one'],
  [{ id: '..' }, 'id is not one'],
  [{ id: 'ses_1 & calc' }, 'id is not one'],
])('refuses %j', async (change, message) => {
  await expect(renameSession(settings, { ...target, ...change }, 'New')).rejects.toThrow(message);
  await expect(resumeCommand(settings, { ...target, ...change })).rejects.toThrow(message);
});

test('refuses an empty title', async () => {
  await expect(renameSession(settings, target, ' ')).rejects.toThrow('cannot be empty');
});

test('quotes a program that fails', async () => {
  writeFileSync(join(home, 'opencode'), '#!/bin/sh\necho "Broken install" >&2\nexit 1\n', { mode: 0o755 });
  await expect(renameSession(settings, target, 'New')).rejects.toThrow(/--version" ended .* Broken install/);
});

test.each(['4096', 'localhost:4096', 'file:///opencode'])('refuses the address %s', async (address) => {
  await expect(runningSessions({ ...settings, address }, [])).rejects.toThrow('address must look like');
});

test('does not take whatever now has the port in a stale service.json for OpenCode', async () => {
  const stranger = createServer((_request, response) => response.end('{"data":{"ses_1":{}}}'));
  await once(stranger.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => stranger.close().closeAllConnections());
  const url = `http://127.0.0.1:${(stranger.address() as AddressInfo).port}`;
  mkdirSync(join(home, 'opencode'));
  writeFileSync(join(home, 'opencode/service.json'), JSON.stringify({ url, pid: process.pid }));
  expect(await runningSessions({ ...settings, address: url }, [home])).toBeUndefined();
});
