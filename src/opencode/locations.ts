import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { describeError, isAbsent } from './errors';

const DATABASE_NAME = /^opencode(-.+)?\.db$/i;
export const DATA_IN_HOME = join('.local', 'share', 'opencode');

export interface Places {
  /** Data folders, copied home folders, database files or export files, named by the user. */
  folders: string[];
  /** Also look where OpenCode itself would. */
  discover: boolean;
}

export interface Located {
  /** Everywhere that was looked at. */
  searched: string[];
  /** Database files, legacy `storage` folders and export files. */
  sources: string[];
  /** Places that gave nothing. A default place is allowed to, so only the others are `isProblem`. */
  empty: { path: string; reason: string; isProblem: boolean }[];
}

/** OpenCode follows XDG on every platform, Windows and macOS included. */
export function openCodeFolder(
  kind: 'data' | 'config' | 'cache' | 'state',
  env = process.env,
  home = homedir(),
): string {
  const fallback = { data: '.local/share', config: '.config', cache: '.cache', state: '.local/state' }[kind];
  return join(env[`XDG_${kind.toUpperCase()}_HOME`] || join(home, fallback), 'opencode');
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir());
}

export function isLegacyStorage(source: string): boolean {
  return basename(source) === 'storage';
}

export function isExportFile(source: string): boolean {
  return source.toLowerCase().endsWith('.json');
}

export function isDatabaseFile(source: string): boolean {
  return !isLegacyStorage(source) && !isExportFile(source);
}

export function locate({ folders, discover }: Places, env = process.env): Located {
  const standard = openCodeFolder('data', env);
  const named = folders
    .map((folder) => folder.trim().replace(/^"(.*)"$/, '$1')) // Windows copies a path with its quotes
    .filter(Boolean)
    .map((folder) => resolve(expandHome(folder)));
  if (discover && env.OPENCODE_DB && env.OPENCODE_DB !== ':memory:') named.push(resolve(standard, env.OPENCODE_DB));

  const searched = [...new Set(discover ? [standard, ...named] : named)];
  const sources = new Map<string, string>();
  const empty: Located['empty'] = [];
  for (const path of searched) {
    try {
      const found = sourcesAt(path);
      for (const source of found) sources.set(identityOf(source), source);
      if (found.length === 0) {
        empty.push({ path, reason: 'it holds no opencode.db and no storage/session', isProblem: named.includes(path) });
      }
    } catch (error) {
      empty.push({ path, reason: describeError(error), isProblem: !isAbsent(error) || named.includes(path) });
    }
  }
  return { searched, sources: [...sources.values()], empty };
}

function sourcesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path);
  const sources = names
    .filter((name) => DATABASE_NAME.test(name))
    .sort((a, b) => a.length - b.length || a.localeCompare(b))
    .map((name) => join(path, name));
  if (names.includes('storage') && mayHoldLegacySessions(join(path, 'storage'))) sources.push(join(path, 'storage'));
  if (sources.length > 0) return sources;
  if (isLegacyStorage(path) && names.includes('session')) return [path];
  return existsSync(join(path, DATA_IN_HOME)) ? sourcesAt(join(path, DATA_IN_HOME)) : [];
}

/** Newer releases still write other things under storage/. One that cannot be looked into is reported when read. */
function mayHoldLegacySessions(storage: string): boolean {
  try {
    return statSync(join(storage, 'session')).isDirectory();
  } catch (error) {
    return !isAbsent(error);
  }
}

export function identityOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path; // a broken link, reported when it is read
  }
}
