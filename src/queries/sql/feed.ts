import type { ForkCopies } from '../../cache/fork-copies';
import { readOutlines } from '../../cache/indexes/outlines';
import type { Entry } from '../../opencode/layouts/entry';
import type { Session } from '../../opencode/model';
import { entryOf } from '../../shared/collections';
import type { Context } from '../context';
import type { Batch } from './scratch-database';
import { type MarkedRow, readRows, type RowsJob, rowsOf } from './session-rows';

/** A statement that wants more sessions than this is no lookup, and is worth an index or other threads. */
const LOOKUP_SESSIONS = 24;
const BATCH_SESSIONS = 32;
const BATCHES_AHEAD = 2;

type Outlines = ReturnType<typeof readOutlines>;

interface InPieces {
  entries: Entry[];
  pieces: (string | undefined)[];
}

/** In messages. Each piece is larger than the last, so that a long session takes few. */
function startOfPiece(piece: number): number {
  return 4 * piece ** 2 + 8 * piece;
}

function emptyPiecesFor(entries: Entry[]): undefined[] {
  const pieces = [undefined];
  while (startOfPiece(pieces.length) < entries.length) pieces.push(undefined);
  return pieces;
}

/** Gives a running statement the rows of one view, for the sessions that it asks for. */
export class Feed {
  readonly #context: Context;
  readonly #job: Omit<RowsJob, 'sessions'>;
  readonly #signal: AbortSignal;
  /** By id, which is the order that the statement scans them in. */
  readonly #sessions: Session[];
  readonly #ahead = new Map<number, Promise<Batch>>();
  readonly #inPieces = new Map<Session, Promise<InPieces>>();
  #requests = 0;
  #next = 0;
  #outlines: Promise<Outlines> | undefined;
  #atHand: Promise<Outlines> | undefined;
  #forkCopies: Promise<ForkCopies> | undefined;

  constructor(context: Context, sessions: Session[], job: Omit<RowsJob, 'sessions'>, signal: AbortSignal) {
    this.#context = context;
    this.#sessions = sessions;
    this.#job = job;
    this.#signal = signal;
  }

  async batchWith(sessionId: string, piece: number): Promise<Batch> {
    const session = this.#context.session(sessionId);
    const begun = this.#inPieces.get(session);
    if (begun) return this.#pieceOf(session, begun, piece);
    const start = this.#sessions.indexOf(session);
    const isLookup = ++this.#requests <= LOOKUP_SESSIONS;
    const isScan = !isLookup && start === this.#next;
    this.#next = start + (isScan ? BATCH_SESSIONS : 1);
    // Text is read a session at a time, since one message can show that another holds a secret.
    if (isLookup && !this.#job.projection.needsText) {
      const outline = (await this.#outlinesAtHand())?.get(session);
      if (outline) return new Map([[sessionId, [await this.#asJson(session, await rowsOf(outline(), this.#job))]]]);
      const reading = this.#context
        .entries(session)
        .catch(this.#warn)
        .then((entries) => ({ entries, pieces: emptyPiecesFor(entries) }));
      return this.#pieceOf(
        session,
        entryOf(this.#inPieces, session, () => reading),
        piece,
      );
    }
    if (!isScan) return this.#batchOf([session]);

    this.#context.report({ activity: 'scanning', done: start, total: this.#sessions.length });
    for (let step = 0; step <= BATCHES_AHEAD; step++) {
      const from = start + step * BATCH_SESSIONS;
      const read = (): Promise<Batch> => this.#batchOf(this.#sessions.slice(from, from + BATCH_SESSIONS));
      entryOf(this.#ahead, from, read).catch(() => {}); // the statement may end before it needs this one
    }
    const batch = this.#ahead.get(start) as Promise<Batch>;
    this.#ahead.delete(start);
    return batch;
  }

  /** What the cache holds now, if this process has it open anyway. A lookup never waits for it to be built. */
  #outlinesAtHand(): Promise<Outlines> | undefined {
    if (!this.#context.services.cache.isOpen('activity')) return undefined;
    return (this.#atHand ??= this.#context.useIndex('activity', readOutlines, true));
  }

  /** A `LIMIT` should not have to wait for the whole of a long session. */
  async #pieceOf(session: Session, reading: Promise<InPieces>, piece: number): Promise<Batch> {
    const { entries, pieces } = await reading;
    const wanted = entries.slice(startOfPiece(piece), startOfPiece(piece + 1));
    pieces[piece] ??= await this.#asJson(
      session,
      await rowsOf(await this.#context.load(wanted).catch(this.#warn), this.#job),
    );
    return new Map([[session.id, pieces]]);
  }

  async #batchOf(sessions: Session[]): Promise<Batch> {
    const rows = await (this.#job.projection.needsText ? this.#read(sessions) : this.#recall(sessions));
    const batch: Batch = new Map();
    for (const [index, session] of sessions.entries())
      batch.set(session.id, [await this.#asJson(session, rows[index] ?? [])]);
    return batch;
  }

  async #asJson(session: Session, rows: MarkedRow[]): Promise<string> {
    const copies = rows.some(([, mark]) => mark)
      ? await (this.#forkCopies ??= this.#context.useIndex('usage', (view) => view.forkCopies))
      : undefined;
    const own = rows.filter(([, mark]) => !mark || !copies?.isDuplicate(mark, session));
    return `[${own.map(([json]) => json).join()}]`;
  }

  async #read(sessions: Session[]): Promise<MarkedRow[][]> {
    const { tasks, history } = this.#context.services;
    const job = { ...this.#job, sessions };
    const { rows, skipped, failures } = await (sessions.length > 1
      ? tasks.run('readRows', job, { urgent: true, signal: this.#signal })
      : readRows(job, history.reader));
    this.#context.skip(skipped);
    for (const failure of failures) this.#context.warn(failure);
    return rows;
  }

  /** One session that cannot be read must not stop the statement. */
  readonly #warn = (error: Error): never[] => {
    this.#context.warn(error.message);
    return [];
  };

  async #recall(sessions: Session[]): Promise<MarkedRow[][]> {
    const outlines = await (this.#outlines ??= this.#context.useIndex('activity', readOutlines));
    const rows: MarkedRow[][] = [];
    for (const session of sessions) rows.push(await rowsOf(outlines.get(session)?.() ?? [], this.#job));
    return rows;
  }
}
