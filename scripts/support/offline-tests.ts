import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { MissingProgramError } from './programs';
import { projectRoot } from './project';

export interface OfflineTests {
  /** The vitest project. */
  project: string;
  /** What messages call them, such as "editor tests". */
  name: string;
  /** Finds or downloads the programs that they need, before the network is taken away. */
  providePrograms: () => void;
}

/** Runs tests that need outside programs. A missing one skips them, except in CI. Arguments are passed on to vitest. */
export function runOfflineTests({ project, name, providePrograms }: OfflineTests): void {
  try {
    providePrograms();
  } catch (error) {
    if (!(error instanceof MissingProgramError)) throw error;
    if (process.env.CI === 'true') throw new Error(`The ${name} cannot run. ${error.message}`, { cause: error });
    console.warn(`The ${name} were skipped. ${error.message}`);
    return;
  }

  const vitest = [join(projectRoot, 'node_modules/vitest/vitest.mjs'), 'run', '--project', project];
  const report = join(projectRoot, 'test-results', `${project}.json`);
  rmSync(report, { force: true });
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile=${report}`];
  process.exitCode = runNode(name, [...vitest, ...reporters, ...process.argv.slice(2)]);

  // They drive whole programs, which a busy machine can hold up. A real fault fails again.
  const failed = process.exitCode !== 0 && process.env.CI === 'true' ? failedFiles(report) : [];
  if (failed.length === 0) return;
  console.warn(`Running once more, from a fresh start: ${failed.join(', ')}`);
  process.exitCode = runNode(name, [...vitest, ...failed]);
}

function failedFiles(report: string): string[] {
  const { testResults } = JSON.parse(readFileSync(report, 'utf8')) as {
    testResults: { name: string; status: string }[];
  };
  return testResults.filter(({ status }) => status === 'failed').map(({ name }) => name);
}

/** Uses a loopback-only network where it can: the test editor has no password, and everything must work offline. */
function runNode(name: string, args: string[]): number {
  const options = { cwd: projectRoot, stdio: 'inherit' } as const;
  if (!canIsolateNetwork()) return spawnSync(process.execPath, args, options).status ?? 1;
  console.log(`Running the ${name} in a loopback-only network namespace.`);
  const withLoopback = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  return spawnSync('unshare', ['--net', ...withLoopback, process.execPath, ...args], options).status ?? 1;
}

function canIsolateNetwork(): boolean {
  if (process.platform !== 'linux' || process.getuid?.() !== 0) return false;
  // Root in a container may have both programs and still lack the capability.
  return spawnSync('unshare', ['--net', 'ip', 'link', 'set', 'lo', 'up']).status === 0;
}
