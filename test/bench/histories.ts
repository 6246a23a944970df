import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { generateHistory, type HistoryOptions } from './generator';
import type { Subject } from './measurement';

/** A generated history, kept for the next run. `name` is a size and a layout, such as `heavy-1.x`. */
export function provideHistory(folder: string, name: string, seed: number): Omit<Subject, 'cacheDir'> {
  const [, size, layout] = /^(usual|heavy|bloated)-(1\.x|2\.x|legacy)$/.exec(name) ?? [];
  if (!size) throw new Error(`There is no history called ${name}. Try usual-1.x, heavy-legacy or bloated-2.x.`);
  const dataDir = join(folder, name, 'opencode');
  // The facts are written last, so they show that the history is whole.
  const factsFile = join(folder, name, 'facts.json');
  if (!existsSync(factsFile)) {
    console.error(`Generating ${dataDir}`);
    rmSync(dataDir, { recursive: true, force: true });
    generateHistory({ dataDir, size, layout, seed } as HistoryOptions);
  }
  return { dataDir, layout: layout as Subject['layout'], facts: JSON.parse(readFileSync(factsFile, 'utf8')) };
}
