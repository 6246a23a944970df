// Runs the tests that drive the packaged extension in a real editor. Arguments are passed on to vitest.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { findChromium } from './support/chromium';
import { provideCodeServer } from './support/code-server-install';
import { MissingProgramError } from './support/programs';
import { projectRoot } from './support/project';
import { runScript } from './support/run-script';

runScript(() => {
  try {
    findChromium();
    // Any download has to happen now, before the network is taken away.
    provideCodeServer();
  } catch (error) {
    if (!(error instanceof MissingProgramError)) throw error;
    if (process.env.CI === 'true') throw new Error(`The editor tests cannot run. ${error.message}`, { cause: error });
    console.warn(`The editor tests were skipped. ${error.message}`);
    return;
  }

  const vitest = [join(projectRoot, 'node_modules/vitest/vitest.mjs'), 'run', '--project', 'editor'];
  process.exitCode = runNode([...vitest, ...process.argv.slice(2)]);
});

/** Uses a loopback-only network where it can: the test editor has no password, and the extension must work offline. */
function runNode(args: string[]): number {
  const options = { cwd: projectRoot, stdio: 'inherit' } as const;
  if (!canIsolateNetwork()) return spawnSync(process.execPath, args, options).status ?? 1;
  console.log('Running the editor tests in a loopback-only network namespace.');
  const withLoopback = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  return spawnSync('unshare', ['--net', ...withLoopback, process.execPath, ...args], options).status ?? 1;
}

function canIsolateNetwork(): boolean {
  if (process.platform !== 'linux' || process.getuid?.() !== 0) return false;
  // Root in a container may have both programs and still lack the capability.
  return spawnSync('unshare', ['--net', 'ip', 'link', 'set', 'lo', 'up']).status === 0;
}
