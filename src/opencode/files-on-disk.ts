import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { identityOf, isLegacyStorage } from './locations';

const LEGACY_FOLDERS = ['project', 'session', 'message', 'part'];

/** Links are not followed, since in a copied folder they point into this machine. */
export async function* filesUnder(
  folder: string,
  onFailure: (path: string, error: unknown) => void,
): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(
    (error: unknown) => void onFailure(folder, error),
  );
  for (const entry of entries ?? []) {
    if (entry.isDirectory()) yield* filesUnder(join(folder, entry.name), onFailure);
    else if (entry.isFile()) yield join(folder, entry.name);
  }
}

/** SQLite keeps the log beside a link's target. */
export function logOf(database: string): string {
  return `${identityOf(database)}-wal`;
}

/** The files that a source's history is read from. */
export async function* filesOf(
  source: string,
  onFailure: (path: string, error: unknown) => void,
): AsyncGenerator<string> {
  if (!isLegacyStorage(source)) return yield* [source, logOf(source)].filter((file) => existsSync(file));
  for (const folder of LEGACY_FOLDERS.map((name) => join(source, name))) {
    if (existsSync(folder)) yield* filesUnder(folder, onFailure);
  }
}
