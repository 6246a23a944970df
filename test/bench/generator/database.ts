import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';

export type Row = Record<string, string | number | null>;

/** A new database with the schema of a recorded history, tuned for one bulk load. */
export class Database {
  readonly #sqlite;
  readonly #inserts = new Map<string, (row: Row) => void>();
  readonly #sizeQuery;

  constructor(path: string, fixture: string) {
    if (existsSync(path)) throw new Error(`${path} exists already, and could be a real history`);
    const archive = join(import.meta.dirname, `../../fixtures/${fixture}.tar.gz`);
    this.#sqlite = new DatabaseSync(path, { enableForeignKeyConstraints: false });
    this.#sqlite.exec('PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -65536; BEGIN');
    this.#sqlite.exec(execFileSync('tar', ['-xzOf', archive, './schema.sql'], { encoding: 'utf8' }));
    this.#sizeQuery = this.#sqlite.prepare(
      'SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size',
    );
  }

  get bytes(): number {
    return this.#sizeQuery.get().bytes;
  }

  /** Every row of a table must have the same keys, in the same order. */
  insert(table: string, row: Row): void {
    let insert = this.#inserts.get(table);
    if (!insert) {
      const columns = Object.keys(row);
      const statement = this.#sqlite.prepare(`INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => '?')})`);
      this.#inserts.set(table, (insert = (values) => statement.run(...Object.values(values))));
    }
    insert(row);
  }

  commit(): void {
    this.#sqlite.exec('COMMIT');
  }

  close(): void {
    this.#sqlite.close();
  }
}

/**
 * Leaves the file as OpenCode does after a clean exit. It takes a connection of its own, because one that has prepared
 * a statement stays open until garbage collection, and so would leave a log behind.
 */
export function switchToWal(path: string): void {
  const sqlite = new DatabaseSync(path);
  sqlite.exec('PRAGMA journal_mode = WAL');
  sqlite.close();
}
