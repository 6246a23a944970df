import { Connection, type Engine, type SqlValue } from './connection';
import { FileView } from './file-view';

/** Many of these stay open at once, and the operating system caches their files anyway. */
const PAGE_CACHE_KIB = 256;

/** A database that never changes, on disk or in memory, kept open until closed. */
export class StaticDatabase {
  readonly #view: FileView | undefined;
  readonly #connection: Connection;

  constructor(engine: Engine, source: string | Uint8Array) {
    this.#view = typeof source === 'string' ? new FileView(source) : undefined;
    this.#connection = new Connection(engine, this.#view ?? (source as Uint8Array));
    try {
      this.#connection.runScript(`PRAGMA cache_size = -${PAGE_CACHE_KIB}; BEGIN`);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  rows<Row extends SqlValue[]>(sql: string, parameters?: SqlValue[]): Row[] {
    const rows = this.#connection.rows<Row>(sql, parameters);
    if (this.#view?.error) throw this.#view.error;
    return rows;
  }

  close(): void {
    this.#connection.close();
    this.#view?.close();
  }
}
