// After an upgrade, one file holds a session twice: in the tables of 1.x and in those of 2.x.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { provideOpenCode } from '../../scripts/support/opencode-install';
import { deleteSession, renameSession, resumeCommand } from '../../src/opencode/server/control';
import { withTemporaryServer } from '../../src/opencode/server/temporary-server';
import { type OpenCode, startOpenCode } from './support';
import { becomeUserOf, converse, storedSession, targetOf } from './support/user';

let openCode: OpenCode;
let first: string;
let second: string;

beforeAll(async () => {
  openCode = await startOpenCode('1.x');
  [first, second] = [await converse(openCode, 'First'), await converse(openCode, 'Second')];
  await openCode.stopServer();
  becomeUserOf(openCode);
  vi.stubEnv('PATH', join(openCode.home, 'bin'));
  await withTemporaryServer(provideOpenCode('2.x'), openCode.database, () =>
    vi.waitFor(async () => {
      for (const id of [first, second]) expect((await targetOf(openCode, id)).copies).toHaveLength(2);
    }, 30_000),
  );
});
afterAll(() => openCode?.stop());

test('1.x alone resumes its own copy, but does not rename what would stay hidden', async () => {
  const target = await targetOf(openCode, first);
  expect((await resumeCommand({ program: 'opencode' }, target)).program).toBe(openCode.program);
  await expect(renameSession({ program: 'opencode' }, target, 'New')).rejects.toThrow('stored by OpenCode 2.x');
});

test('2.x alone deletes its own copy, and says that the older one remains', async () => {
  await expect(deleteSession({ program: provideOpenCode('2.x') }, await targetOf(openCode, first))).rejects.toThrow(
    `The session was deleted. An older copy remains in ${openCode.database}.`,
  );
  expect(await storedSession(openCode, first)).toHaveProperty('layout', '1.x');
});

test('with opencode2 beside opencode, both copies are deleted', async () => {
  symlinkSync(provideOpenCode('2.x'), join(openCode.home, 'bin/opencode2'));
  await deleteSession({ program: 'opencode' }, await targetOf(openCode, second));
  expect(await storedSession(openCode, second)).toBeUndefined();
});
