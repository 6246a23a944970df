import type { Connection } from '../../sqlite/connection';

const known = new WeakMap<Connection, Set<string>>();

/** Asked of each connection, because OpenCode may migrate the file at any time. */
export function hasTable(connection: Connection, name: string): boolean {
  let tables = known.get(connection);
  if (!tables) {
    tables = new Set(connection.column<string>("SELECT name FROM sqlite_master WHERE type = 'table'"));
    known.set(connection, tables);
  }
  return tables.has(name);
}

export function columnsOf(connection: Connection, table: string): Set<string> {
  return new Set(connection.column<string>('SELECT name FROM pragma_table_info(?)', [table]));
}
