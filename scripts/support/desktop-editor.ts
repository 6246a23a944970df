import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Profile } from './profile';
import { findProgram } from './programs';

const MACOS_PROGRAM = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';
const QUIT_TIMEOUT_MS = 10_000;

export interface DesktopEditor {
  /** Settles when the window closes. */
  exited: Promise<void>;
  stop(): Promise<void>;
}

/** VS Code's `code` command, if it can open a window with a profile of our choosing. */
export function findDesktopEditor(): string | undefined {
  const { DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME } = process.env;
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY) return undefined;
  const program = process.platform === 'win32' ? findProgram('code.cmd') : findProgram('code', MACOS_PROGRAM);
  if (!program) return undefined;
  // In WSL and remote terminals `code` ignores the profile options, and would install into the user's own profile.
  return WSL_DISTRO_NAME || realpathSync(program).includes('remote-cli') ? undefined : program;
}

export async function openDesktopEditor(
  program: string,
  { profile, vsix, folder }: { profile: Profile; vsix: string; folder: string },
): Promise<DesktopEditor> {
  await succeeded(run(program, [...profile.editorArguments, '--install-extension', vsix]));
  const windowArguments = ['--new-window', '--wait', '--disable-workspace-trust', folder];
  const launcher = run(program, [...profile.editorArguments, ...windowArguments]);
  return {
    exited: succeeded(launcher),
    async stop() {
      await quitApplication(profile);
      launcher.kill();
    },
  };
}

function run(program: string, args: string[]): ChildProcess {
  if (process.platform !== 'win32') return spawn(program, args, { stdio: 'inherit' });
  // A .cmd file runs only through the shell, which splits unquoted paths at spaces.
  return spawn([program, ...args].map((word) => `"${word}"`).join(' '), { stdio: 'inherit', shell: true });
}

async function succeeded(child: ChildProcess): Promise<void> {
  const [status] = (await once(child, 'exit')) as [number | null];
  if (status) throw new Error(`VS Code exited with status ${status}.`);
}

/** `code` only launches the application, which records its process id in the profile while it runs. */
async function quitApplication(profile: Profile): Promise<void> {
  try {
    const pid = Number(readFileSync(join(profile.userData, 'code.lock'), 'utf8'));
    if (!(pid > 0)) return;
    process.kill(pid);
    // It saves state on the way out, which would recreate a profile removed too early.
    const deadline = Date.now() + QUIT_TIMEOUT_MS;
    while (Date.now() < deadline && process.kill(pid, 0)) await delay(100);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT' && code !== 'ESRCH') throw error;
  }
}
