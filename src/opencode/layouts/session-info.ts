import { clip } from '../../shared/format';
import { normalizePath } from '../../shared/paths';
import { type Fields, fields, instant, text } from '../json-values';
import type { Layout, Project, StoredSession } from '../model';
import { checkoutOf } from './checkouts';

/** Titles go whole into every list, tab and index. */
const MAX_TITLE_CHARACTERS = 1000;

/** A session in the shape of legacy files and exports, which table rows are brought into. Undefined if malformed. */
export function readSessionInfo(
  info: Fields,
  source: string,
  layout: Layout,
  projects: ReadonlyMap<string, Project>,
): StoredSession | undefined {
  const id = text(info.id);
  const time = fields(info.time);
  const createdAt = instant(time.created);
  if (!id || createdAt === undefined) return undefined;

  const projectId = text(info.projectID) ?? 'global';
  const directory = normalizePath(text(info.directory) ?? text(fields(info.location).directory) ?? '');
  return {
    id,
    source,
    layout,
    title: clip(text(info.title) ?? '', MAX_TITLE_CHARACTERS) || `New session - ${new Date(createdAt).toISOString()}`, // as 1.x names them
    parentId: text(info.parentID) || null,
    projectId,
    directory,
    root: checkoutOf(directory, info.path ?? info.subpath, projects.get(projectId)),
    version: text(info.version) ?? '',
    createdAt,
    updatedAt: instant(time.updated) ?? createdAt,
    archivedAt: instant(time.archived) || undefined,
    shareUrl: text(fields(info.share).url) || undefined,
    forkedFrom: text(fields(info.fork).sessionID),
    revertedFrom: text(fields(info.revert).messageID),
  };
}

export function isUntitled(title: string): boolean {
  return /^(New|Child) session - \d{4}-\d\d-\d\dT[\d:.]+Z$/.test(title);
}
