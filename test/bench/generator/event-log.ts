import type { Database } from './database';
import { newId } from './ids';
import type { Random } from './random';
import type { Scale } from './shapes';

type Rows = Pick<Database, 'insert' | 'bytes'>;

/** Repeating smaller events would take millions of rows, and minutes. */
const SMALLEST_REPEATED_BYTES = 8000;

/**
 * The `event` table, which repeats every write and makes up most of a large file. Its rows go in between the others,
 * so that a session's pages lie as far apart as in a real file.
 */
export class EventLog {
  readonly #database: Rows;
  readonly #random: Random;
  readonly #bytesPerMessage: number;
  readonly #keepsRows: boolean;
  #bytesDue = 0;
  #sequence = -1;

  constructor(database: Rows, random: Random, scale: Scale, keepsRows: boolean) {
    this.#database = database;
    this.#random = random;
    this.#bytesPerMessage = (scale.fileBytes ?? 0) / scale.messages;
    this.#keepsRows = keepsRows;
  }

  /** `json` is the row that was written, and `field` what the event calls it. */
  record(sessionId: string, time: number, field: 'info' | 'part', json: string): void {
    if (!this.#keepsRows) return;
    const type = field === 'part' ? 'message.part.updated.1' : 'message.updated.1';
    const data = `{"sessionID":"${sessionId}","${field}":${json}}`;
    const isRepeated = this.#bytesDue > 0 && data.length >= SMALLEST_REPEATED_BYTES;
    const copies = isRepeated ? (this.#bytesDue - this.#database.bytes) / data.length : 1;
    for (let copy = 0; copy < Math.max(1, copies); copy++) {
      const id = newId(this.#random, 'evt', time);
      this.#database.insert('event', { id, aggregate_id: sessionId, seq: ++this.#sequence, type, data });
    }
  }

  /** Lets the file grow by one message's share of its final size. */
  allowForMessage(): void {
    this.#bytesDue += this.#bytesPerMessage;
  }

  /** 2.x numbers its messages from the same sequence, so it names a number that has been reached. */
  endSession(sessionId: string, reached = 0): void {
    this.#database.insert('event_sequence', { aggregate_id: sessionId, seq: Math.max(this.#sequence, reached) });
    this.#sequence = -1;
  }
}
