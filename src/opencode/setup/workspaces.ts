import type { Workspace } from '../../shared/audit-report';
import type { Connection } from '../../sqlite/connection';
import { instant, text } from '../json-values';
import { hasTable } from '../layouts/schema';
import { selectable } from '../layouts/session-tables';

/** Leaves out `extra` and `binding`, which a workspace's provider fills as it likes. */
export function readWorkspaces(connection: Connection): Workspace[] {
  if (!hasTable(connection, 'workspace')) return [];
  const columns = ['id', 'type', 'provider', 'name', 'branch', 'directory', 'time_used', 'last_used_at'];
  return connection
    .rows(`SELECT ${selectable(connection, 'workspace', columns)} FROM workspace`)
    .map(([id, type, provider, name, branch, directory, used, lastUsed]) => ({
      id: String(id),
      kind: text(type ?? provider) ?? '',
      name: text(name) ?? '',
      branch: text(branch) ?? '',
      directory: text(directory) ?? '',
      usedAt: instant(used ?? lastUsed),
    }));
}
