import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Lens } from '../../../src/queries/lens';
import { TaskPool } from '../../../src/worker/task-pool';

/** Gives `use` an empty folder and a lens on the history that it puts in `data` there. Both last until it ends. */
export async function withScratchLens(use: (folder: string, lens: Lens) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'session-lens-'));
  const places = { folders: [join(folder, 'data')], discover: false, cacheDir: join(folder, 'cache') };
  const lens = new Lens(places, new TaskPool());
  try {
    await use(folder, lens);
  } finally {
    lens.close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
