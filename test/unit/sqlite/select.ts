import type { DatabaseSync } from '@photostructure/sqlite';

/**
 * Rows from real SQLite, without `prepare`. This binding frees a statement only in garbage collection, and until then
 * `close` leaves the connection open, with no checkpoint and the log still on disk.
 */
export function select(sqlite: InstanceType<typeof DatabaseSync>, columns: string, from: string): unknown[][] {
  const rows: unknown[][] = [];
  sqlite.function('collect', { varargs: true }, (...row: unknown[]) => rows.push(row));
  sqlite.exec(`SELECT collect(${columns}) FROM ${from}`);
  return rows;
}
