import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from './temporary';

const ARCHIVES = join(import.meta.dirname, '../fixtures');

export const FIXTURES = readdirSync(ARCHIVES)
  .filter((name) => name.endsWith('.tar.gz'))
  .map((name) => name.slice(0, -'.tar.gz'.length));

export const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));

function unpack(archive: string, folder: string) {
  mkdirSync(folder, { recursive: true });
  execFileSync('tar', ['--no-same-owner', '-xzf', archive, '-C', folder]);
  return folder;
}

/** A fresh copy of a recorded history, free to change. */
export function unpackFixture(name: string) {
  const root = unpack(join(ARCHIVES, `${name}.tar.gz`), temporaryFolder());
  return {
    root,
    dataDir: join(root, 'data'),
    database: join(root, 'data/opencode.db'),
    /** Session ids by scenario name. */
    ids: readJson(root, 'truth/sessions.json') as Record<string, string>,
    /** Unpacks the projects that were under /home/dev, and returns their new parent folder. */
    unpackHome: () => unpack(join(root, 'git.tar.gz'), join(root, 'home')),
  };
}

export type Fixture = ReturnType<typeof unpackFixture>;
