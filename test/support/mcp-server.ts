import { afterAll } from 'vitest';
import { cliOn } from './cli';
import { connect, type Connection } from './mcp-client';

const connections: Connection[] = [];

afterAll(() => Promise.all(connections.splice(0).map(({ close }) => close())));

/** A server that lasts until the test file ends. Without a folder to start in, it covers every project. */
export async function serverOn(dataDir: string, cwd?: string) {
  const { env, flags } = cliOn(dataDir);
  const connection = await connect(cwd ? flags : [...flags, '--project', 'all'], { cwd, env });
  connections.push(connection);
  return connection;
}
