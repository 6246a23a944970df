import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fields, number, parseJson, text } from '../json-values';
import { openCodeFolder } from '../locations';
import { NoAnswerError, PasswordRefusedError, RequestRefusedError, send, type Server } from './http';
import type { ServerSettings } from './settings';
import type { Generation } from './target';

const TIMEOUT_MS = 2_000;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** The user's server of that generation, if one answers. */
export function findRunningServer(settings: ServerSettings, generation: Generation): Promise<Server | undefined> {
  return generation === '2.x' ? findService() : findConfiguredServer(settings);
}

/** The ids of the sessions that the server is working on, or undefined if it does not say. */
export async function busySessions(
  settings: ServerSettings,
  generation: Generation,
  directories: string[],
): Promise<string[] | undefined> {
  const server = await findRunningServer(settings, generation);
  if (!server) return undefined;
  if (generation === '2.x') {
    const active = fields(await ask(server, '/api/session/active')).data;
    return active === undefined ? undefined : Object.keys(fields(active));
  }
  // 1.x answers for one folder at a time.
  const routes = [...new Set(directories)].map((directory) => `/session/status?${queryFor(directory)}`);
  const answers = await Promise.all(routes.map((route) => ask(server, route)));
  if (answers.includes(undefined)) return undefined;
  return answers
    .flatMap((statuses) => Object.entries(fields(statuses)))
    .filter(([, status]) => fields(status).type !== 'idle')
    .map(([id]) => id);
}

export function queryFor(directory: string): string {
  return new URLSearchParams({ directory }).toString();
}

async function findConfiguredServer({ address, password }: ServerSettings): Promise<Server | undefined> {
  if (!address?.trim()) return undefined;
  const url = webUrl(address);
  if (!url) {
    // The address is not repeated, since it may hold a password.
    throw new Error('The OpenCode server address must look like http://127.0.0.1:4096, with no password in it.');
  }
  const server = { url: url.origin + url.pathname.replace(/\/+$/, ''), password };
  return fields(await ask(server, '/global/health')).healthy ? server : undefined;
}

/** A crash leaves service.json behind, and its port and process id may since have gone to something else. */
async function findService(): Promise<Server | undefined> {
  const file = join(openCodeFolder('state'), 'service.json');
  const service = fields(parseJson(await readFile(file, 'utf8').catch(() => undefined)));
  const [url, pid] = [webUrl(text(service.url) ?? ''), number(service.pid)];
  if (!url || !LOOPBACK.test(url.hostname) || !pid || !isAlive(pid)) return undefined;
  const server = { url: url.origin, password: text(service.password) };
  try {
    return fields(await ask(server, '/api/info')).pid === pid ? server : undefined;
  } catch (error) {
    if (error instanceof PasswordRefusedError) return undefined;
    throw error;
  }
}

/** Undefined when there is no answer, and empty when the answer is an error, as for a folder with a broken config. */
async function ask(server: Server, route: string): Promise<unknown> {
  try {
    return await send(server, { route, timeoutMs: TIMEOUT_MS });
  } catch (error) {
    if (error instanceof NoAnswerError) return undefined;
    if (error instanceof RequestRefusedError) return {};
    throw error;
  }
}

function webUrl(address: string): URL | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
