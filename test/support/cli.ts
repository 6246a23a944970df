import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { CLI } from './mcp-client';
import { temporaryFolder } from './temporary';

/** Runs the built command on one history, with a home folder and a cache of its own. */
export function cliOn(dataDir: string) {
  const home = temporaryFolder();
  const env = { PATH: process.env.PATH!, HOME: home, USERPROFILE: home, TZ: 'UTC' };
  const flags = ['--data-dir', dataDir, '--cache-dir', temporaryFolder()];
  const start = (...args: string[]) => spawn(process.execPath, [CLI, ...args, ...flags], { env });
  const run = async (...args: string[]) => {
    const child = start(...args);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { stdout, stderr, code };
  };
  const json = async (...args: string[]) => {
    const { stdout, stderr, code } = await run(...args, '--json');
    if (code !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  };
  return { env, flags, start, run, json };
}
