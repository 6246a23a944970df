// The database that statements run in. OpenCode's file is never attached, so its other tables do not exist here.
import type { Database, SqlValue } from 'sql.js';
import { sumOf } from '../../shared/collections';
import { type Engine, loadEngine } from '../../sqlite/connection';
import { jsonAsText } from './json-as-text';
import { MEMORY_CAP_MB, RESULT_CAP_CHARACTERS } from './limits';
import { loopName, type PlanStep, viewsToKeep } from './nested-scans';
import type { Projection } from './projection';
import { type ContentViewName, SCHEMA } from './views';

export type Cell = string | number | null;
/** Each session's rows in pieces, each a JSON array of arrays, or undefined until it is asked for. */
export type Batch = Map<string, (string | undefined)[]>;
/** Gives a batch that includes this piece of this session. It blocks, since SQLite cannot wait for a promise. */
export type Supply = (view: ContentViewName, sessionId: string, piece: number) => Batch;

export interface StatementJob {
  statement: string;
  /** In rows. */
  limit: number;
  /** Their rows, as JSON arrays of arrays. */
  tables: { sessions: string; projects: string };
  projections: Projection[];
}

export interface StatementResult {
  columns: string[];
  rows: Cell[][];
  cutBy?: 'limit' | 'size';
}

/** `refusal` is SQLite's own message. */
export type StatementOutcome = (StatementResult & { milliseconds: number }) | { refusal: string };
export type AsyncSupply = (...wanted: Parameters<Supply>) => Promise<Batch>;

function viewDefinition({ view, columns }: Projection, isKept: boolean): string {
  const loop = loopName(view);
  const valueOf = (name: string): string =>
    name === 'session_id' ? `${loop}.id` : columns.includes(name) ? `row.value ->> ${columns.indexOf(name)}` : 'NULL';
  const select = `SELECT ${SCHEMA[view]?.map((name) => `${valueOf(name)} AS ${name}`).join()}
    FROM sessions ${loop} CROSS JOIN json_each(session_pieces('${view}', ${loop}.id)) piece
    CROSS JOIN jsonb_each(CAST(session_rows('${view}', ${loop}.id, piece.value) AS TEXT)) row`;
  const dropped = `DROP VIEW IF EXISTS opencode.${view}; DROP TABLE IF EXISTS opencode.kept_${view}`;
  if (!isKept) return `${dropped}; CREATE VIEW opencode.${view} AS ${select}`;
  // A real table, since SQLite takes a subquery for a small one and does not index it for a join.
  return `${dropped}; CREATE TABLE opencode.kept_${view} AS ${select};
    CREATE INDEX opencode.kept_${view}_by_session ON kept_${view} (session_id); ANALYZE opencode.kept_${view};
    CREATE VIEW opencode.${view} AS SELECT * FROM kept_${view}`;
}

function asCell(value: SqlValue): Cell {
  return value instanceof Uint8Array ? Buffer.from(value).toString('hex') : value;
}

export class ScratchDatabase {
  readonly #database: Database;
  readonly #batches = new Map<ContentViewName, Batch>();
  readonly #loaded = new Map<string, string>();

  static async open(supply: Supply): Promise<ScratchDatabase> {
    return new ScratchDatabase(await loadEngine(), supply);
  }

  private constructor(engine: Engine, supply: Supply) {
    this.#database = new engine.Database();
    this.#database.create_function('json_as_text', jsonAsText);
    const piecesWith: (...wanted: Parameters<Supply>) => (string | undefined)[] = (view, sessionId, piece) => {
      if (!this.#batches.get(view)?.get(sessionId)?.[piece]) this.#batches.set(view, supply(view, sessionId, piece));
      const pieces = this.#batches.get(view)?.get(sessionId);
      if (!pieces?.[piece]) throw new Error(`The rows of ${sessionId} did not arrive.`);
      return pieces;
    };
    this.#database.create_function('session_pieces', (view: ContentViewName, sessionId: string) =>
      JSON.stringify([...piecesWith(view, sessionId, 0).keys()]),
    );
    // sql.js copies bytes far faster than text.
    this.#database.create_function('session_rows', (view: ContentViewName, sessionId: string, piece: number) =>
      Buffer.from(piecesWith(view, sessionId, piece)[piece] as string),
    );
    // Temporary files would be in memory too, but outside the cap.
    this.#database.run(`PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = ${MEMORY_CAP_MB * 2 ** 20};
      ATTACH ':memory:' AS opencode;
      CREATE TABLE opencode.sessions (${SCHEMA.sessions?.join()}, PRIMARY KEY (id)) WITHOUT ROWID;
      CREATE TABLE opencode.projects (${SCHEMA.projects?.join()}, PRIMARY KEY (id)) WITHOUT ROWID`);
  }

  run({ statement, limit, tables, projections }: StatementJob): StatementResult {
    this.#batches.clear();
    this.#database.run('PRAGMA query_only = OFF');
    for (const [table, json] of Object.entries(tables)) this.#load(table, json);
    for (const projection of projections) this.#database.run(viewDefinition(projection, false));
    const kept = viewsToKeep(this.#select(`EXPLAIN QUERY PLAN ${statement}`, Infinity).rows as PlanStep[]);
    for (const projection of projections.filter(({ view }) => kept.includes(view)))
      this.#database.run(viewDefinition(projection, true));
    this.#database.run('PRAGMA query_only = ON');
    return this.#select(statement, limit);
  }

  #load(table: string, json: string): void {
    if (this.#loaded.get(table) === json) return;
    const values = SCHEMA[table]?.map((_, index) => `value ->> ${index}`).join();
    this.#database.run(`DELETE FROM opencode.${table}`);
    this.#database.run(`INSERT INTO opencode.${table} SELECT ${values} FROM jsonb_each(CAST(? AS TEXT))`, [
      Buffer.from(json),
    ]);
    this.#loaded.set(table, json);
  }

  #select(sql: string, limit: number): StatementResult {
    const statement = this.#database.prepare(sql);
    try {
      const result: StatementResult = { columns: statement.getColumnNames(), rows: [] };
      for (let size = 0; statement.step();) {
        if (result.rows.length >= limit) return { ...result, cutBy: 'limit' };
        const row = statement.get().map(asCell);
        size += sumOf(row, (cell) => 16 + (typeof cell === 'string' ? cell.length : 0));
        if (size > RESULT_CAP_CHARACTERS) return { ...result, cutBy: 'size' };
        result.rows.push(row);
      }
      return result;
    } finally {
      statement.free();
    }
  }
}
