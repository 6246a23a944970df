// Installs the dependencies when they are missing or stale. It runs before them, so it may use only Node.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const projectRoot = fileURLToPath(new URL('..', import.meta.url));
const modifiedAt = (path) => statSync(join(projectRoot, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm writes its hidden lockfile last, so an interrupted install counts as missing.
if (modifiedAt('node_modules/.package-lock.json') < modifiedAt('package-lock.json')) {
  console.log('Installing dependencies with "npm ci".');
  // Through the shell, because npm is a .cmd file on Windows.
  const { status } = spawnSync('npm ci --include=dev --no-audit --no-fund', {
    cwd: projectRoot,
    shell: true,
    stdio: 'inherit',
  });
  process.exitCode = status ?? 1;
}
