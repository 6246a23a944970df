// Which of OpenCode's projects a folder on this machine belongs to.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { entryOf } from '../shared/collections';
import { closestFolder, isWindowsPath, normalizePath, pathKey, pathWithin } from '../shared/paths';
import { readGit } from './git';
import type { Listing } from './listing';
import { expandHome } from './locations';

/** A file or folder, by every name that history may know it by. */
export interface Identity {
  /** As given, and with links resolved. */
  paths: string[];
  /** Absent for a path that does not exist here. */
  kind?: 'file' | 'folder';
  checkout?: { root: string; relativePath: string; projectIds: Set<string> };
}

const rootsByListing = new WeakMap<Listing, Map<string, Set<string>>>();
const gitIds = new LRUCache<string, Promise<string[]>>({ max: 100, ttl: 60_000 });

export async function identify(listing: Listing, path: string, cwd: string): Promise<Identity> {
  const isForeign = isWindowsPath(path) !== (process.platform === 'win32') && /^([a-z]:|[\\/])/i.test(path);
  const given = isForeign ? path : resolve(cwd, expandHome(path));
  const real = isForeign ? given : withLinksResolved(given);
  const paths = [...new Set([real, given].map(normalizePath))];
  const kind = isForeign || !existsSync(real) ? undefined : statSync(real).isDirectory() ? 'folder' : 'file';
  const known = knownRoots(listing);
  const localRoot = isForeign ? undefined : gitRootOf(real);

  for (const candidate of paths) {
    const root = closestFolder([...known.keys(), ...(localRoot ? [normalizePath(localRoot)] : [])], candidate);
    if (!root) continue;
    const projectIds = known.get(pathKey(root)) ?? new Set(await idsFromGit(listing, root));
    return { paths, kind, checkout: { root, relativePath: pathWithin(root, candidate) ?? '', projectIds } };
  }
  return { paths, kind };
}

/** Works for a file that no longer exists, too. */
function withLinksResolved(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(withLinksResolved(dirname(path)), basename(path));
  }
}

function gitRootOf(path: string): string | undefined {
  if (existsSync(join(path, '.git'))) return path;
  return dirname(path) === path ? undefined : gitRootOf(dirname(path));
}

/** Project ids by checkout. There can be several, since newer releases derive the id from the remote. */
function knownRoots(listing: Listing): Map<string, Set<string>> {
  const roots = rootsByListing.get(listing) ?? new Map<string, Set<string>>();
  if (roots.size > 0) return roots;
  const add = (root: string, id: string): unknown => entryOf(roots, pathKey(root), () => new Set()).add(id);
  for (const project of listing.projects.values()) for (const root of project.roots) add(root, project.id);
  for (const { root, projectId } of listing.sessions) if (root && projectId !== 'global') add(root, projectId);
  rootsByListing.set(listing, roots);
  return roots;
}

async function idsFromGit(listing: Listing, root: string): Promise<string[]> {
  const cached = idLeftByOpenCode(root);
  if (cached && listing.projects.has(cached)) return [cached];
  const derived = gitIds.get(root) ?? deriveIds(root);
  gitIds.set(root, derived, { noUpdateTTL: true });
  return derived;
}

function idLeftByOpenCode(root: string): string | undefined {
  const read = (...path: string[]): string => readFileSync(join(...path), 'utf8').trim();
  try {
    let folder = join(root, '.git');
    if (statSync(folder).isFile()) folder = resolve(root, read(folder).replace(/^gitdir:\s*/, ''));
    if (existsSync(join(folder, 'commondir'))) folder = resolve(folder, read(folder, 'commondir'));
    return read(folder, 'opencode');
  } catch {
    return undefined;
  }
}

/** The ids that OpenCode would give this checkout: a hash of its remote, or its root commit. */
async function deriveIds(root: string): Promise<string[]> {
  const git = async (...parameters: string[]): Promise<string> =>
    (await readGit(join(root, '.git'), ...parameters))?.trim() ?? '';
  const [origin, commits] = await Promise.all([
    git('remote', 'get-url', 'origin'),
    git('rev-list', '--max-parents=0', 'HEAD'),
  ]);
  return [remoteId(origin), commits.split('\n').sort()[0] ?? ''].filter(Boolean);
}

function remoteId(remote: string): string {
  const url = URL.canParse(remote) ? new URL(remote) : undefined;
  const [, host = url?.hostname, path = url?.pathname] = (!url && /^(?:[^@/:]+@)?([^/:]+):(.+)$/.exec(remote)) || [];
  const name = path?.replace(/^\/+|(\.git)?\/*$/g, '');
  return host && name ? createHash('sha1').update(`git-remote:${host.toLowerCase()}/${name}`).digest('hex') : '';
}
