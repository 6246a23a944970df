import { vi } from 'vitest';
import type { ServerSettings, Target } from '../../../src/opencode/server/control';
import { lensOn } from '../../support/lens';
import type { OpenCode } from './start';

/** Gives this process the home of that OpenCode, as the extension host of its user would have. */
export function becomeUserOf({ env }: OpenCode): void {
  for (const name of Object.keys(process.env)) if (name.startsWith('OPENCODE_')) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
}

/** Settings under which only a running server can act, since the program does not exist. */
export function serverOnly({ generation, url, password }: OpenCode): ServerSettings {
  return { program: 'no-such-opencode', ...(generation === '1.x' && { address: url, password }) };
}

/** What the editor would pass to an action. */
export async function targetOf({ dataDir }: OpenCode, sessionId: string): Promise<Target> {
  const { session, copies } = await lensOn(dataDir).ask('session-details', { sessionId });
  return { id: session.id, directory: session.directory, copies };
}

export async function storedSessions({ dataDir }: OpenCode) {
  return (await lensOn(dataDir).ask('list-sessions', { limit: 0 })).sessions;
}

export async function storedSession(openCode: OpenCode, id: string) {
  return (await storedSessions(openCode)).find((session) => session.id === id);
}

/** A session with one finished turn. */
export async function converse(openCode: OpenCode, prompt: string, directory?: string): Promise<string> {
  const id = await openCode.create(prompt, directory);
  await openCode.prompt(id, prompt);
  await openCode.waitUntilIdle(id);
  return id;
}
