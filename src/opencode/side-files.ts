// What OpenCode keeps beside its history, for a while: git snapshots, and the whole of long output.
import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { isWindowsPath, normalizePath, pathWithin } from '../shared/paths';
import { readGit } from './git';
import type { Session } from './model';

const OBJECT_ID = /^[0-9a-f]{40,64}$/;

function snapshotRepository({ source, projectId }: Session, root: string): string | undefined {
  if (!OBJECT_ID.test(projectId)) return undefined;
  const project = join(dirname(source), 'snapshot', projectId);
  const spellings = isWindowsPath(root) ? [root, root.replaceAll('/', '\\')] : [root];
  const perCheckout = spellings.map((path) => join(project, createHash('sha1').update(path).digest('hex')));
  return [...perCheckout, project].find((folder) => existsSync(join(folder, 'HEAD')));
}

/** A file's text in a snapshot. Undefined once that is pruned, for a file that git ignores, and without git. */
export async function readSnapshot(
  session: Session,
  root: string | undefined,
  tree: string | undefined,
  path: string,
): Promise<string | undefined> {
  const repository = root && snapshotRepository(session, root);
  const relativePath = root && pathWithin(root, path);
  if (!repository || !relativePath || !tree || !OBJECT_ID.test(tree)) return undefined;
  return readGit(repository, 'cat-file', 'blob', `${tree}:${relativePath}`);
}

/** Where the whole of some output is now. The recorded path is untrusted, so only the data folder is looked in. */
export function locateFullOutput({ source }: Session, recorded: string): string | undefined {
  const [tail] = /\/(?:tool-output|shell)\/.+$/.exec(normalizePath(recorded.replaceAll('\\', '/'))) ?? [];
  const path = tail && join(dirname(source), tail);
  return path && existsSync(path) && realpathSync(path).startsWith(realpathSync(dirname(source)) + sep)
    ? path
    : undefined;
}
