// Recorded paths follow the platform that wrote them, not the one reading them, so node:path does not fit.
const WINDOWS = /^(?:[a-z]:(?:[\\/]|$)|[\\/]{2}[^\\/])/i;
const NEEDS_TIDYING = /\/\.{0,2}(?:\/|$)/;

export function isWindowsPath(path: string): boolean {
  return WINDOWS.test(path);
}

/** Forward slashes, a capital drive letter, and no `.`, `..` or trailing slash. */
export function normalizePath(path: string): string {
  if (!isWindowsPath(path)) return NEEDS_TIDYING.test(path) ? tidy(path.startsWith('/') ? '/' : '', path) : path;
  const slashed = path.replaceAll('\\', '/').replace(/^\/\/\?\/(?=[a-z]:)/i, '');
  return slashed.startsWith('//')
    ? tidy('//', slashed)
    : tidy(`${slashed.slice(0, 2).toUpperCase()}/`, slashed.slice(2));
}

function tidy(start: string, rest: string): string {
  const names: string[] = [];
  for (const name of rest.split('/')) {
    if (name === '..') names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return start + names.join('/');
}

export function resolvePath(directory: string, path: string): string {
  return normalizePath(path.startsWith('/') || isWindowsPath(path) ? path : `${directory.replace(/\/$/, '')}/${path}`);
}

/** Equal for two normalised paths that name the same file. */
export function pathKey(path: string): string {
  return isWindowsPath(path) ? path.toLowerCase() : path;
}

/** A normalised path from `folder` on: empty for the folder itself, undefined outside it. */
export function pathWithin(folder: string, path: string): string | undefined {
  if (pathKey(path) === pathKey(folder)) return '';
  const start = folder.endsWith('/') ? folder : `${folder}/`;
  return pathKey(path).startsWith(pathKey(start)) ? path.slice(start.length) : undefined;
}

/** The innermost of `folders` that holds `path`. */
export function closestFolder(folders: Iterable<string>, path: string): string | undefined {
  return [...folders].filter((folder) => pathWithin(folder, path) !== undefined).sort((a, b) => b.length - a.length)[0];
}

export function shortenPath(path: string, folder: string | undefined): string {
  return (folder && pathWithin(folder, path)) || path;
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1) || path;
}
