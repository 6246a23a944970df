import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { Lens } from '../../src/queries/lens';
import { TaskPool } from '../../src/worker/task-pool';
import { temporaryFolder } from './temporary';

const DIST = join(import.meta.dirname, '../../dist');
const tasks = new TaskPool({ script: join(DIST, 'worker.js'), includeOwnThread: true });
afterAll(() => tasks.close());

/** Like `lensOn`, with the built worker script, which SQL runs in. */
export function threadedLensOn(folder: string) {
  return new Lens({ folders: [folder], discover: false, cacheDir: temporaryFolder() }, tasks);
}

export function runCli(dataDir: string, ...words: string[]) {
  const command = [join(DIST, 'cli.js'), ...words, '--data-dir', dataDir, '--cache-dir', temporaryFolder()];
  return spawnSync(process.execPath, command, { encoding: 'utf8' });
}
