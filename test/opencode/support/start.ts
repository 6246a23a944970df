import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { vi } from 'vitest';
import type { Generation } from '../../../scripts/support/opencode-install';
import { freePort } from '../../../src/opencode/server/free-port';
import { type Api, type Driver, DRIVERS, HEALTH_ROUTES } from './drivers';
import { Home } from './home';
import { ScriptedModel } from './scripted-model';

const START_TIMEOUT_MS = 60_000;

export interface StartOptions {
  /** Runs 2.x as its background service, which announces itself in service.json. */
  service?: boolean;
  /** Top-level keys to add to the home's opencode.json. */
  config?: object;
  /** Runs once the home is ready, before OpenCode starts. */
  prepare?: (home: Home) => void | Promise<void>;
}

export interface OpenCode extends Driver {
  generation: Generation;
  program: string;
  home: string;
  /** Gives a process this home, OpenCode on its PATH, and the offline switches. */
  env: Record<string, string>;
  workspace: string;
  dataDir: string;
  database: string;
  url: string;
  password: string;
  model: ScriptedModel;
  /** Any other request to the server. */
  api: Api;
  /** Ends the server, and keeps its data. */
  stopServer(signal?: NodeJS.Signals): Promise<void>;
  /** Ends everything, and removes the home. */
  stop(): Promise<void>;
}

/** Runs a real OpenCode server in a throwaway home, on a free loopback port, with a scripted model. */
export async function startOpenCode(generation: Generation, options: StartOptions = {}): Promise<OpenCode> {
  const { service = false, config = {}, prepare } = options;
  const [model, port, password] = [await ScriptedModel.start(), await freePort(), randomUUID()];
  const home = new Home(generation, model.url, config);
  const { program, env, workspace, dataDir } = home;
  // A terminal app starts the service by itself, and it must never take the port of the developer's own.
  if (generation === '2.x') home.writeConfig('service.json', { port: service ? port : await freePort(), password });
  await prepare?.(home);

  const args = service ? ['--service'] : ['--hostname', '127.0.0.1', '--port', String(port)];
  const server = spawn(program, ['serve', ...args], {
    cwd: home.path,
    env: { ...env, OPENCODE_SERVER_PASSWORD: password },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(server, 'exit');
  const stopServer = async (signal?: NodeJS.Signals): Promise<void> => {
    server.kill(signal);
    await exited;
  };
  const stop = async (): Promise<void> => {
    model.stop();
    await stopServer(service ? 'SIGTERM' : 'SIGKILL');
    if (existsSync(join(home.path, '.local/state/opencode/service.json'))) {
      await promisify(execFile)(program, ['service', 'stop'], { env });
    }
    home.remove();
  };

  const url = `http://127.0.0.1:${port}`;
  const headers = { authorization: `Basic ${btoa(`opencode:${password}`)}`, 'content-type': 'application/json' };
  const api: Api = async <Body>(method: string, route: string, body?: object) => {
    const response = await fetch(url + route, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${route} gave ${response.status}: ${text}`);
    return (text ? JSON.parse(text) : undefined) as Body;
  };

  try {
    await vi.waitFor(async () => {
      // A request that arrives as the server starts to listen may never be answered.
      const response = await fetch(url + HEALTH_ROUTES[generation], { headers, signal: AbortSignal.timeout(1000) });
      if (!response.ok) throw new Error(`OpenCode ${generation} answers ${response.status}.`);
    }, START_TIMEOUT_MS);
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    ...DRIVERS[generation](api, workspace, model),
    ...{ program, home: home.path, env, workspace, dataDir, database: join(dataDir, 'opencode.db') },
    ...{ generation, url, password, model, api, stopServer, stop },
  };
}
