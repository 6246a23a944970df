import { realpathSync } from 'node:fs';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { Connection, type Engine, loadEngine } from './connection';
import { FileView } from './file-view';
import { BusyError } from './files';
import { Snapshot } from './snapshot';
import type { Wal } from './wal';

/** Longer reads seldom validate under a busy writer. */
const SLICE_MS = 25;
const DEADLINE_MS = 5000;

export interface Result<Value> {
  value: Value;
  snapshot: Snapshot;
}

type Outcome<Value> = { value: Value } | { error: unknown };

/**
 * Reads a SQLite file that another process may be writing. It takes no lock, creates no file and holds no handle
 * between reads: each read is checked afterwards, and repeated if a writer disturbed it.
 */
export class LiveDatabase {
  readonly path: string;
  readonly #deadlineMs: number;
  #wal: Wal | undefined;

  constructor(path: string, deadlineMs: number = DEADLINE_MS) {
    this.path = path;
    this.#deadlineMs = deadlineMs;
  }

  /** A value that differs whenever the content may have. It runs no query. */
  state(): Promise<string> {
    return this.#retry(() => {
      const view = this.#open(realpathSync(this.path));
      try {
        return view.state;
      } finally {
        view.close();
      }
    });
  }

  /** `query` may run more than once, on torn data too, so it must have no side effects. */
  async read<Value>(query: (connection: Connection) => Value): Promise<Value> {
    return (await this.readAgain(query)).value;
  }

  /** Gives `earlier`, a result of the same query, if no page that it came from has changed. */
  async readAgain<Value>(query: (connection: Connection) => Value, earlier?: Result<Value>): Promise<Result<Value>> {
    const engine = await loadEngine();
    return this.#retry(() => this.#attempt(engine, query, earlier));
  }

  /** Reads as many items at a time as fit a short read. Each result is consistent; two results may differ in age. */
  async readEach<Item, Value>(
    items: readonly Item[],
    query: (connection: Connection, item: Item) => Value,
  ): Promise<Value[]> {
    const values: Value[] = [];
    while (values.length < items.length) {
      if (values.length > 0) await setImmediate();
      let tries = 0;
      const slice = await this.read((connection) => {
        const end = performance.now() + SLICE_MS / ++tries;
        const read: Value[] = [];
        do read.push(query(connection, items[values.length + read.length] as Item));
        while (values.length + read.length < items.length && performance.now() < end);
        return read;
      });
      for (const value of slice) values.push(value);
    }
    return values;
  }

  async #retry<Value>(attempt: () => Value): Promise<Value> {
    const deadline = performance.now() + this.#deadlineMs;
    for (;;) {
      try {
        return attempt();
      } catch (error) {
        if (!(error instanceof BusyError) || performance.now() > deadline) throw error;
      }
      await setTimeout(Math.random() * 10);
    }
  }

  #attempt<Value>(engine: Engine, query: (connection: Connection) => Value, earlier?: Result<Value>): Result<Value> {
    const path = realpathSync(this.path); // SQLite keeps the log beside a link's target
    const before = this.#open(path);
    let after: FileView | undefined;
    try {
      if (earlier?.snapshot.stillHoldsIn(before)) return earlier;
      const snapshot = new Snapshot(before);
      let outcome = runQuery(new Connection(engine, snapshot), query);
      if (before.error) outcome = { error: before.error };
      else if ('error' in outcome && before.isCutShort) outcome = { error: new Error('the file is cut short') };

      after = this.#open(path);
      if (!snapshot.isConfirmedBy(after, 'error' in outcome)) throw new BusyError('it kept changing while being read');
      if ('error' in outcome) throw outcome.error;
      return { value: outcome.value, snapshot };
    } finally {
      before.close();
      after?.close();
    }
  }

  #open(path: string): FileView {
    const view = new FileView(path, this.#wal);
    this.#wal = view.wal;
    return view;
  }
}

function runQuery<Value>(connection: Connection, query: (connection: Connection) => Value): Outcome<Value> {
  try {
    connection.runScript('PRAGMA query_only = ON; BEGIN'); // without BEGIN, every statement checks the file anew
    return { value: query(connection) };
  } catch (error) {
    return { error };
  } finally {
    connection.close();
  }
}
