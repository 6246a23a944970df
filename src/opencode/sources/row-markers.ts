import type { Connection } from '../../sqlite/connection';
import type { LiveDatabase } from '../../sqlite/live-database';
import { hasTable } from '../layouts/schema';
import type { StoredSession } from '../model';

const NEWEST_ROWS = 200;
const RECHECKS_PER_CALL = 64;

function tablesOf(connection: Connection, { layout }: Pick<StoredSession, 'layout'>): string[] {
  const tables = layout === '2.x' ? ['session_message', 'session_part'] : ['message', 'part', 'session_message'];
  return tables.filter((table) => hasTable(connection, table));
}

function countRows(connection: Connection, copy: StoredSession): string {
  return tablesOf(connection, copy)
    .flatMap((table) =>
      connection.rows(`SELECT count(*), max(time_updated) FROM ${table} WHERE session_id = ?`, [copy.id]),
    )
    .join();
}

function sessionsOfNewestRows(connection: Connection): string[] {
  return [...new Set([...tablesOf(connection, { layout: '1.x' }), ...tablesOf(connection, { layout: '2.x' })])].flatMap(
    (table) => connection.column<string>(`SELECT session_id FROM ${table} ORDER BY rowid DESC LIMIT ${NEWEST_ROWS}`),
  );
}

/**
 * Change markers for sessions without an event sequence: the count and newest time of their rows. That visits every
 * row, so after the first call only the sessions likely to have changed are counted again, and the rest in turn.
 */
export class RowMarkers {
  readonly #database: LiveDatabase;
  readonly #known = new Map<string, { updatedAt: number; marker: string; checkedAt: number }>();

  constructor(database: LiveDatabase) {
    this.#database = database;
  }

  async of(copies: StoredSession[]): Promise<Map<StoredSession, string | undefined>> {
    if (copies.length === 0) return new Map();
    const keyOf = (copy: StoredSession): string => copy.layout + copy.id;
    const checkedAt = (copy: StoredSession): number => this.#known.get(keyOf(copy))?.checkedAt ?? 0;
    const active = new Set(await this.#database.read(sessionsOfNewestRows));
    const due = copies
      .toSorted((a, b) => checkedAt(a) - checkedAt(b))
      .filter(
        (copy, rank) =>
          rank < RECHECKS_PER_CALL || active.has(copy.id) || this.#known.get(keyOf(copy))?.updatedAt !== copy.updatedAt,
      );

    const markers = await this.#database.readEach(due, countRows);
    due.forEach((copy, index) =>
      this.#known.set(keyOf(copy), {
        updatedAt: copy.updatedAt,
        marker: markers[index] ?? '',
        checkedAt: performance.now(),
      }),
    );
    return new Map(copies.map((copy) => [copy, this.#known.get(keyOf(copy))?.marker]));
  }
}
