import { closestFolder, fileName, normalizePath } from '../../shared/paths';
import { type Fields, text, texts } from '../json-values';
import type { Project } from '../model';

export function readProject(id: string, { name, worktree, vcs, sandboxes }: Fields): Project {
  const main = normalizePath(text(worktree) ?? '/');
  const roots = vcs && main !== '/' ? [main, ...texts(sandboxes).map(normalizePath)] : [];
  return { id, name: text(name) || (main === '/' ? '' : fileName(main)), roots };
}

/** The git checkout that holds `directory`. Newer releases record the `offset` from one to the other. */
export function checkoutOf(directory: string, offset: unknown, project: Project | undefined): string | undefined {
  if (project?.roots.length === 0) return undefined;
  if (offset === '') return directory;
  const tail = typeof offset === 'string' ? `/${offset.replaceAll('\\', '/')}` : undefined;
  if (tail && directory.endsWith(tail)) return directory.slice(0, -tail.length) || undefined;
  return closestFolder(project?.roots ?? [], directory);
}
