import initSqlJs, { type Database, type SqlJsStatic, type SqlValue, type Statement } from 'sql.js';

export type { SqlValue };

/** A database file, served one page at a time. */
export interface Pages {
  readonly pageSize: number;
  readonly pageCount: number;
  /** Pages count from 1. Must not throw, since the call comes from inside WebAssembly. May reuse its buffer. */
  serve(number: number): Uint8Array;
}

export type Engine = SqlJsStatic;

let engine: Promise<Engine> | undefined;

export function loadEngine(): Promise<Engine> {
  return (engine ??= initSqlJs());
}

/**
 * sql.js touches its constructor's argument only through `length`, `slice()` and `subarray()`, so an object with
 * those three stands in for a file of any size. That is not public API, hence the exact version in package.json.
 */
function asByteArray(pages: Pages): ArrayLike<number> {
  const bytes = {
    length: pages.pageSize * pages.pageCount,
    slice: (): unknown => bytes,
    subarray(start: number, end: number): Uint8Array {
      const page = pages.serve(Math.floor(start / pages.pageSize) + 1);
      const from = start % pages.pageSize;
      return end - start === pages.pageSize ? page : page.subarray(from, from + end - start);
    },
  };
  return bytes;
}

/** One sql.js database, with its prepared statements kept for reuse. */
export class Connection {
  readonly #database: Database;
  readonly #statements = new Map<string, Statement>();

  /** With no content, an empty database in memory. */
  constructor(engine: Engine, content?: Pages | Uint8Array) {
    this.#database = new engine.Database(!content || content instanceof Uint8Array ? content : asByteArray(content));
  }

  /** The caller names the row type, as a tuple in column order. */
  rows<Row extends SqlValue[]>(sql: string, parameters: SqlValue[] = []): Row[] {
    const statement = this.#prepare(sql);
    statement.bind(parameters);
    const rows: Row[] = [];
    while (statement.step()) rows.push(statement.get() as Row);
    return rows;
  }

  /** The first column of every row. */
  column<Value extends SqlValue>(sql: string, parameters: SqlValue[] = []): Value[] {
    return this.rows<[Value]>(sql, parameters).map(([value]) => value);
  }

  run(sql: string, parameters: SqlValue[]): void {
    this.#prepare(sql).run(parameters);
  }

  runScript(sql: string): void {
    this.#database.run(sql);
  }

  export(): Uint8Array {
    this.#statements.clear(); // exporting frees them
    return this.#database.export();
  }

  close(): void {
    this.#database.close();
  }

  #prepare(sql: string): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.#database.prepare(sql)));
    return statement;
  }
}
