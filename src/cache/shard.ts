import type { SkippedRow } from '../opencode/model';
import { entryOf } from '../shared/collections';
import type { Engine, SqlValue } from '../sqlite/connection';
import { StaticDatabase } from '../sqlite/static-database';

/** What a shard knows of each of its sessions, in slot order. */
export interface SessionRecord {
  id: string;
  marker: string;
  sources: string[];
  skipped: SkippedRow[];
  failure?: string;
}

export class DamagedShardError extends Error {
  readonly shard: Shard;

  constructor(shard: Shard, cause: unknown) {
    super(`The cache is damaged (${shard.file ?? 'in memory'}): ${String(cause)}`, { cause });
    this.shard = shard;
  }
}

/** A write-once piece of an index: a small SQLite database about some sessions. */
export class Shard {
  readonly file: string | undefined;
  readonly records: SessionRecord[];
  readonly #markers: Map<string, string>;
  readonly #database: StaticDatabase;
  readonly #decoded = new Map<string, unknown>();

  constructor(engine: Engine, source: string | Uint8Array) {
    this.file = typeof source === 'string' ? source : undefined;
    this.#database = new StaticDatabase(engine, source);
    try {
      this.records = this.json('SELECT json FROM records');
      this.#markers = new Map(this.records.map(({ id, marker }) => [id, marker]));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  get isComplete(): boolean {
    return this.records.every(({ failure }) => !failure);
  }

  markerOf(sessionId: string): string | undefined {
    return this.#markers.get(sessionId);
  }

  rows<Row extends SqlValue[]>(sql: string, parameters?: SqlValue[]): Row[] {
    return this.#guard(() => this.#database.rows<Row>(sql, parameters));
  }

  /** A query whose one value is JSON, which crosses from WebAssembly much faster than many rows. */
  json<Value>(sql: string, parameters?: SqlValue[]): Value {
    return this.#guard(() => JSON.parse(String(this.#database.rows(sql, parameters)[0]?.[0])) as Value);
  }

  /** Values by slot, from a query whose first column is the slot. Decoded once, since a shard never changes. */
  bySlot<Row extends SqlValue[], Value>(sql: string, decode: (row: Row) => Value): Map<number, Value> {
    const read = (): unknown =>
      this.#guard(
        () => new Map(this.#database.rows<[number, ...Row]>(sql).map(([slot, ...row]) => [slot, decode(row)])),
      );
    return entryOf(this.#decoded, sql, read) as Map<number, Value>;
  }

  close(): void {
    this.#database.close();
  }

  #guard<Value>(read: () => Value): Value {
    try {
      return read();
    } catch (error) {
      throw new DamagedShardError(this, error);
    }
  }
}
