import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { downloadFolder } from './download-cache';
import { findProgram, MissingProgramError } from './programs';

const VERSION = '4.114.0';

export interface CodeServerInstall {
  /** The Node that code-server's native modules were built for. Its wrapper script would take the one on PATH. */
  node: string;
  entry: string;
}

/** Finds code-server in CODE_SERVER_PREFIX or the cache, else installs it into the cache from conda-forge. */
export function provideCodeServer(): CodeServerInstall {
  const chosen = process.env.CODE_SERVER_PREFIX;
  if (!chosen) {
    const cached = downloadFolder(`code-server-${VERSION}`);
    return findInstall(cached) ?? createInstall(cached);
  }
  const install = findInstall(resolve(chosen));
  if (!install)
    throw new Error(`CODE_SERVER_PREFIX is set to ${chosen}, which is not a conda prefix with code-server.`);
  return install;
}

function findInstall(prefix: string): CodeServerInstall | undefined {
  const node = join(prefix, 'bin/node');
  const entry = join(prefix, 'share/code-server/out/node/entry.js');
  return existsSync(node) && existsSync(entry) ? { node, entry } : undefined;
}

function createInstall(prefix: string): CodeServerInstall {
  if (process.platform === 'win32') throw new MissingProgramError('code-server does not run on Windows. Use WSL.');
  const installer = findProgram('micromamba', 'mamba', 'conda');
  if (!installer) {
    throw new MissingProgramError(
      `code-server ${VERSION} was not found. Install micromamba, mamba or conda and it will be fetched from ` +
        'conda-forge, or set CODE_SERVER_PREFIX to a conda prefix that has it.',
    );
  }

  console.log(`Installing code-server ${VERSION} (about 430 MB, once) into ${prefix}`);
  // Installers refuse a folder left by an interrupted attempt.
  rmSync(prefix, { recursive: true, force: true });
  mkdirSync(dirname(prefix), { recursive: true });
  const source = ['--override-channels', '--channel', 'conda-forge', `code-server=${VERSION}`];
  const { status } = spawnSync(installer, ['create', '--yes', '--quiet', '--prefix', prefix, ...source], {
    stdio: 'inherit',
  });

  const install = status === 0 ? findInstall(prefix) : undefined;
  if (install) return install;
  rmSync(prefix, { recursive: true, force: true });
  throw new MissingProgramError(
    `${installer} could not install code-server ${VERSION} from conda-forge. ` +
      'Try again, or set CODE_SERVER_PREFIX to a conda prefix that has it.',
  );
}
