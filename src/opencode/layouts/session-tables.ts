// The session and project tables of 1.x and 2.x, which differ only in name and a few columns.
import type { Connection, SqlValue } from '../../sqlite/connection';
import { normalizePath } from '../../shared/paths';
import { fields, number, parseJson } from '../json-values';
import type { Project, StoredSession } from '../model';
import { readProject } from './checkouts';
import { columnsOf, hasTable } from './schema';
import { readSessionInfo } from './session-info';

export type TableLayout = '1.x' | '2.x';

const TABLES = {
  '2.x': { sessions: 'session_v2', needs: ['session_message'] },
  '1.x': { sessions: 'session', needs: ['message', 'part'] },
} as const;
const REQUIRED_COLUMNS = ['id', 'directory', 'time_created', 'time_updated'];
const COLUMNS = [
  ...REQUIRED_COLUMNS,
  ...['title', 'parent_id', 'project_id', 'path', 'version', 'time_archived', 'share_url', 'fork_session_id', 'cost'],
];
const PAGE_ROWS = 500;
const MAX_VALUE_BYTES = 2 ** 20;

/** Throws for a schema that no reader understands, which must not pass for an empty history. */
export function layoutsIn(connection: Connection): TableLayout[] {
  const layouts = (['2.x', '1.x'] as const).filter((layout) => hasTable(connection, TABLES[layout].sessions));
  if (layouts.length === 0) throw new Error('its schema is unknown: it has neither a session nor a session_v2 table');
  for (const { sessions, needs } of layouts.map((layout) => TABLES[layout])) {
    for (const table of [sessions, ...needs]) {
      const columns = columnsOf(connection, table);
      if (columns.size === 0) throw new Error(`its schema is unknown: it has no ${table} table`);
      const required = table === sessions ? REQUIRED_COLUMNS : ['id', 'session_id', 'time_created', 'data'];
      const missing = required.find((column) => !columns.has(column));
      if (missing) throw new Error(`its schema is unknown: the ${table} table has no ${missing} column`);
    }
  }
  return layouts;
}

export function readProjects(connection: Connection): Map<string, Project> {
  const projects = new Map<string, Project>();
  if (!hasTable(connection, 'project')) return projects;
  const columns = selectable(connection, 'project', ['id', 'name', 'worktree', 'vcs', 'sandboxes']);
  for (const [id, name, worktree, vcs, sandboxes] of connection.rows(`SELECT ${columns} FROM project`)) {
    projects.set(String(id), readProject(String(id), { name, worktree, vcs, sandboxes: parseJson(sandboxes) }));
  }
  for (const table of ['project_directory', 'worktree'].filter((name) => hasTable(connection, name))) {
    const sql = `SELECT ${selectable(connection, table, ['project_id', 'directory'])} FROM ${table}`;
    for (const [id, directory] of connection.rows(sql)) {
      const roots = projects.get(String(id))?.roots;
      if (roots?.length && typeof directory === 'string') roots.push(normalizePath(directory));
    }
  }
  return projects;
}

/** When `layout` took over the sessions of the layout before it, if it did. */
export function readImportTime(connection: Connection, layout: TableLayout): number | undefined {
  // 1.x keeps no record, but stamps the parts that it imports with the time of the import.
  if (layout === '1.x') return number(connection.column('SELECT time_created FROM part ORDER BY rowid LIMIT 1')[0]);
  if (!hasTable(connection, 'kv')) return undefined;
  const [value, time] = connection.rows("SELECT value, time_updated FROM kv WHERE key = 'migration.v1-v2'")[0] ?? [];
  return fields(parseJson(value)).phase === 'completed' ? number(time) : undefined;
}

export interface SessionPage {
  /** Each a JSON array for `readSessionRow`. As text they leave WebAssembly sooner, and show whether they changed. */
  rows: string[];
  /** The id to continue after, unless this was the last page. */
  next?: SqlValue;
}

export function readSessionPage(connection: Connection, layout: TableLayout, after: SqlValue): SessionPage {
  const table = TABLES[layout].sessions;
  const present = columnsOf(connection, table);
  const revert = present.has('revert') ? "iif(json_valid(revert), revert ->> 'messageID', NULL)" : 'NULL';
  const sequence = hasTable(connection, 'event_sequence')
    ? '(SELECT seq + 0 FROM event_sequence WHERE aggregate_id = s.id)'
    : 'NULL';
  // A blob, which sorts after all else, would make json_array fail.
  const values = COLUMNS.map((name) =>
    present.has(name) ? `iif(${fits(name)} AND ${name} < x'', ${name}, NULL)` : 'NULL',
  );
  const [[lines, last]] = connection.rows(
    `SELECT group_concat(json, char(10)), max(id) FROM (
       SELECT id, json_array(${revert}, ${sequence}, ${values.join()}) AS json FROM ${table} s
       WHERE id > ? ORDER BY id LIMIT ${PAGE_ROWS})`,
    [after],
  ) as [[string | null, SqlValue]];
  const rows = lines?.split('\n') ?? [];
  return { rows, next: rows.length === PAGE_ROWS ? last : undefined };
}

/** The session, or the id of a malformed row. */
export function readSessionRow(
  json: string,
  source: string,
  layout: TableLayout,
  projects: ReadonlyMap<string, Project>,
): StoredSession | string {
  const row = JSON.parse(json) as unknown[];
  const [messageID, sequence, id, directory, created, updated, ...optional] = row;
  const [title, parentID, projectID, path, version, archived, url, sessionID, cost] = optional;
  const nested = { time: { created, updated, archived }, share: { url }, fork: { sessionID }, revert: { messageID } };
  const info = { id, directory, title, parentID, projectID, path, version, ...nested };
  const session = readSessionInfo(info, source, layout, projects);
  if (!session) return String(id);
  session.sequence = number(sequence);
  if (layout === '2.x') session.totalCost = number(cost);
  return session;
}

/** A select list with NULL for the columns that this release lacks. */
export function selectable(connection: Connection, table: string, wanted: string[]): string {
  const present = columnsOf(connection, table);
  return wanted.map((column) => (present.has(column) ? `iif(${fits(column)}, ${column}, NULL)` : 'NULL')).join(', ');
}

/** `octet_length` loads nothing, and a name or path past the limit is no longer one. */
function fits(column: string): string {
  return `octet_length(${column}) <= ${MAX_VALUE_BYTES}`;
}
