// Everything that is asked of OpenCode itself. Its files are only ever changed by its own hand.
import { existsSync } from 'node:fs';
import { describeError } from '../errors';
import type { Server } from './http';
import { findProgram, WrongGenerationError } from './program';
import { RemoteSession } from './remote-session';
import { busySessions, findRunningServer } from './running-servers';
import type { ServerSettings } from './settings';
import { databaseCopies, type DatabaseCopy, isDefaultDatabase, type Target } from './target';
import { withTemporaryServer } from './temporary-server';

export type { ServerSettings, Target };

/** Undefined when no server answers. Never starts one, and throws only for a refused password or an invalid address. */
export async function runningSessions(
  settings: ServerSettings,
  directories: string[],
): Promise<Set<string> | undefined> {
  const answers = await Promise.all([
    busySessions(settings, '1.x', directories),
    busySessions(settings, '2.x', directories),
  ]);
  return answers.some(Boolean) ? new Set(answers.flatMap((ids) => ids ?? [])) : undefined;
}

/** Changes the newest copy, which is the one on show. */
export async function renameSession(settings: ServerSettings, target: Target, title: string): Promise<void> {
  // 2.x would take an empty title as a request to have a model write one.
  if (!title.trim()) throw new Error('A title cannot be empty.');
  await act(settings, target, databaseCopies(target)[0], (session) => session.rename(title.trim()));
}

export async function archiveSession(settings: ServerSettings, target: Target, archived: boolean): Promise<void> {
  await act(settings, target, databaseCopies(target)[0], (session) => session.setArchived(archived));
}

/** Returns the new session's id. */
export function forkSession(settings: ServerSettings, target: Target): Promise<string> {
  return onNewestUsableCopy(target, (copy) => act(settings, target, copy, (session) => session.fork()));
}

/** Deletes every copy that an installed OpenCode can. If one is left after the newest is gone, the error says so. */
export async function deleteSession(settings: ServerSettings, target: Target): Promise<void> {
  const [newest, ...older] = databaseCopies(target);
  const remove = (copy: DatabaseCopy): Promise<void> => act(settings, target, copy, (session) => session.delete());
  await remove(newest);
  const left = target.copies
    .filter(({ layout }) => layout === 'json')
    .map(({ source }) => `An older copy remains in ${source}, which current releases of OpenCode do not touch.`);
  for (const copy of older) {
    await remove(copy).catch((error) => left.push(`An older copy remains in ${copy.source}. ${describeError(error)}`));
  }
  if (left.length > 0) throw new Error(['The session was deleted.', ...left].join(' '));
}

/** What to run, without a shell, in the session's folder. `env` is to be added to the terminal's own. */
export function resumeCommand(
  settings: ServerSettings,
  target: Target,
): Promise<{ program: string; args: string[]; env: Record<string, string> }> {
  return onNewestUsableCopy(target, async (copy) => {
    const program = await programFor(settings, copy);
    const isStandalone = copy.layout === '2.x' && !(await serviceCanResume(settings, target, copy));
    const args = [...(isStandalone ? ['--standalone'] : []), '--session', target.id];
    return { program, args, env: { OPENCODE_DB: copy.source } };
  });
}

/** The 2.x terminal app joins or starts the shared service, which must not be left on another database. */
async function serviceCanResume(settings: ServerSettings, target: Target, copy: DatabaseCopy): Promise<boolean> {
  const service = await findRunningServer(settings, '2.x');
  return service ? serves(service, target, copy) : isDefaultDatabase(copy.source);
}

async function act<Result>(
  settings: ServerSettings,
  target: Target,
  copy: DatabaseCopy,
  action: (session: RemoteSession) => Promise<Result>,
): Promise<Result> {
  const running = await findRunningServer(settings, copy.layout);
  if (running && (await serves(running, target, copy))) return action(new RemoteSession(running, copy.layout, target));
  return withTemporaryServer(await programFor(settings, copy), copy.source, async (server) => {
    const session = new RemoteSession(server, copy.layout, target);
    if (await session.exists()) return action(session);
    throw new Error(`OpenCode does not find this session in ${copy.source}. It may have been deleted.`);
  });
}

/** No server says which file it has open, so having the session is the evidence, unless two files have it. */
async function serves(server: Server, target: Target, copy: DatabaseCopy): Promise<boolean> {
  const isAmbiguous = target.copies.some(({ source, layout }) => layout === copy.layout && source !== copy.source);
  if (isAmbiguous && !isDefaultDatabase(copy.source)) return false;
  return new RemoteSession(server, copy.layout, target).exists();
}

async function programFor(settings: ServerSettings, { source, layout }: DatabaseCopy): Promise<string> {
  // OpenCode would create it.
  if (!existsSync(source)) throw new Error(`${source} no longer exists.`);
  return findProgram(settings, layout);
}

async function onNewestUsableCopy<Result>(
  target: Target,
  use: (copy: DatabaseCopy) => Promise<Result>,
): Promise<Result> {
  let refusal: unknown;
  for (const copy of databaseCopies(target)) {
    try {
      return await use(copy);
    } catch (error) {
      if (!(error instanceof WrongGenerationError)) throw error;
      refusal ??= error;
    }
  }
  throw refusal;
}
