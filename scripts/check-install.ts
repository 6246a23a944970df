// Installs the command line outside the checkout, from a tarball and from a git URL, and runs it on the demo history.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { projectRoot } from './support/project';

const scratch = mkdtempSync(join(tmpdir(), 'install-'));
const run = (program: string, args: string[], cwd: string): string =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

function check(name: string, source: string): void {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  run('npm', ['install', '--no-audit', '--no-fund', '--loglevel=error', source], folder);
  const args = ['search', 'idempotency', '--json', '--data-dir', join(scratch, 'data'), '--cache-dir', 'cache'];
  const { hits } = JSON.parse(run(join(folder, 'node_modules/.bin/session-lens'), args, folder));
  assert(hits.some(({ title }) => title === 'Retry failed payments'));
  console.log(`session-lens runs on Node ${process.version}, installed from a ${name}.`);
}

try {
  cpSync(join(projectRoot, 'media/demo/data'), join(scratch, 'data'), { recursive: true });
  const packed = run('npm', ['pack', '--loglevel=error', '--pack-destination', scratch], projectRoot);
  check('tarball', join(scratch, packed.trim().split('\n').at(-1)!));
  check('git URL', `git+${pathToFileURL(projectRoot)}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
