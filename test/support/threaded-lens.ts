import { join } from 'node:path';
import { afterAll } from 'vitest';
import { Lens } from '../../src/queries/lens';
import { TaskPool } from '../../src/worker/task-pool';
import { temporaryFolder } from './temporary';

const tasks = new TaskPool({ script: join(import.meta.dirname, '../../dist/worker.js'), includeOwnThread: true });
afterAll(() => tasks.close());

/** Like `lensOn`, with the built worker script, which SQL runs in. */
export function threadedLensOn(folder: string) {
  return new Lens({ folders: [folder], discover: false, cacheDir: temporaryFolder() }, tasks);
}
