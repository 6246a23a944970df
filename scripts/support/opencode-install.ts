import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { downloadFolder } from './download-cache';
import { MissingProgramError } from './programs';

export const OPENCODE_RELEASES = {
  '1.x': { name: 'opencode-linux-x64', version: '1.19.5' },
  '2.x': { name: '@opencode/cli-linux-x64', version: '2.2.5' },
};

export type Generation = keyof typeof OPENCODE_RELEASES;

export const canRunOpenCode = process.platform === 'linux' && process.arch === 'x64';

/** The path of OpenCode's binary in the cache, which is downloaded from npm the first time. */
export function provideOpenCode(generation: Generation): string {
  if (!canRunOpenCode) {
    throw new MissingProgramError('The OpenCode binaries that the tests use are for Linux on x64.');
  }
  const { name, version } = OPENCODE_RELEASES[generation];
  const folder = downloadFolder(`opencode-${version}`);
  const program = join(folder, 'opencode');
  if (existsSync(program)) return program;

  console.log(`Downloading OpenCode ${version} (about 250 MB unpacked, once) into ${folder}`);
  mkdirSync(folder, { recursive: true });
  // Unpacked aside, so that an interrupted download is never taken for the program.
  const cwd = mkdtempSync(join(folder, 'download-'));
  try {
    const { status, stdout } = spawnSync('npm', ['pack', '--loglevel=error', `${name}@${version}`], {
      cwd,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    if (status !== 0) throw new MissingProgramError(`npm could not download ${name}@${version}.`);
    execFileSync('tar', ['-xzf', stdout.trim(), 'package/bin/opencode'], { cwd });
    renameSync(join(cwd, 'package/bin/opencode'), program);
    return program;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

export function provideBothOpenCodes(): void {
  provideOpenCode('1.x');
  provideOpenCode('2.x');
}
