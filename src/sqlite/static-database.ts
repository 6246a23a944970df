import { Connection, type Engine, type SqlValue } from './connection';
import { SealedFile } from './sealed-file';

/** Many of these stay open at once, and the operating system caches their files anyway. */
const PAGE_CACHE_KIB = 256;

/** A database that never changes, in a sealed file or in memory, kept open until closed. */
export class StaticDatabase {
  readonly #file: SealedFile | undefined;
  readonly #connection: Connection;

  constructor(engine: Engine, source: string | Uint8Array) {
    this.#file = typeof source === 'string' ? new SealedFile(source) : undefined;
    this.#connection = new Connection(engine, this.#file ?? (source as Uint8Array));
    try {
      this.#connection.runScript(`PRAGMA cache_size = -${PAGE_CACHE_KIB}; BEGIN`);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  rows<Row extends SqlValue[]>(sql: string, parameters?: SqlValue[]): Row[] {
    const rows = this.#connection.rows<Row>(sql, parameters);
    if (this.#file?.error) throw this.#file.error;
    return rows;
  }

  close(): void {
    this.#connection.close();
    this.#file?.close();
  }
}
