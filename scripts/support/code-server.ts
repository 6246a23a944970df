import { type ChildProcessWithoutNullStreams, execFile, spawn } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { provideCodeServer } from './code-server-install';
import type { Profile } from './profile';

const START_TIMEOUT_MS = 90_000;
const SERVE_ARGUMENTS = [
  '--bind-addr=127.0.0.1:0',
  '--disable-getting-started-override',
  '--disable-proxy',
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-workspace-trust',
];

export interface ServeOptions {
  profile: Profile;
  vsix: string;
  folder?: string;
  /** Added to a minimal environment, whose HOME is the profile's. */
  env?: NodeJS.ProcessEnv;
  /** Without one, anyone on this machine can use the editor. */
  password?: string;
}

export interface CodeServer {
  url: string;
  exited: Promise<void>;
  stop(): Promise<void>;
}

/** Installs the extension into the profile and serves an editor on a free loopback port. */
export async function serveEditor({ profile, vsix, folder, env, password }: ServeOptions): Promise<CodeServer> {
  const { node, entry } = provideCodeServer();
  const command = [entry, '--config', join(profile.root, 'code-server.yaml'), ...profile.editorArguments];
  // Nothing else is inherited: PORT, VSCODE_IPC_HOOK_CLI and the like would redirect the server.
  const minimalEnv = {
    PATH: process.env.PATH,
    HOME: profile.home,
    // The editor leaves sockets here. On macOS the profile's path is too long for their names.
    TMPDIR: process.platform === 'linux' ? profile.root : undefined,
    EXTENSIONS_GALLERY: '{}',
  };
  await promisify(execFile)(node, [...command, '--install-extension', vsix], { env: minimalEnv });

  const preload = ['--import', new URL('code-server-preload.mjs', import.meta.url).href];
  const server = spawn(node, [...preload, ...command, ...SERVE_ARGUMENTS, '--auth', password ? 'password' : 'none'], {
    env: { ...minimalEnv, ...env, PASSWORD: password, CODE_SERVER_STATE_FOLDER: join(profile.root, 'code-server') },
    // Its own process group, so that the extension host and the other children can be ended with it.
    detached: true,
  });
  const exited = new Promise<void>((resolve) => server.once('exit', resolve).once('error', () => resolve()));
  const stop = async (): Promise<void> => {
    killGroup(server.pid);
    await exited;
  };

  try {
    const origin = await listeningOrigin(server);
    return { url: `${origin}/?${folder ? `folder=${encodeURIComponent(folder)}` : 'ew=true'}`, exited, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function listeningOrigin(server: ChildProcessWithoutNullStreams): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = '';
    const fail = (problem: string): void => reject(new Error(`code-server ${problem}.\n${output}`));
    const read = (chunk: Buffer): void => {
      output += chunk.toString();
      const origin = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (!origin) return;
      // The streams keep flowing, so later output is dropped and cannot fill the pipes.
      server.stdout.off('data', read);
      server.stderr.off('data', read);
      resolve(origin);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.once('error', reject).once('exit', () => fail('stopped while starting'));
    setTimeout(fail, START_TIMEOUT_MS, 'did not start in time').unref();
  });
}

function killGroup(leader: number | undefined): void {
  try {
    if (leader) process.kill(-leader, 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
