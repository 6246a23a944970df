import type { Session } from '../opencode/model';
import { distinct } from '../shared/collections';
import type { SqlValue } from '../sqlite/connection';
import { type Fingerprints, ForkCopies } from './fork-copies';
import { unpacked } from './packed-numbers';
import type { SessionRecord, Shard } from './shard';

/** A shard, and those of its sessions that it is still right about. */
export class Slice {
  readonly shard: Shard;
  /** By slot; undefined where the session has since changed or gone. */
  readonly sessions: (Session | undefined)[];

  constructor(shard: Shard, sessions: (Session | undefined)[]) {
    this.shard = shard;
    this.sessions = sessions;
  }

  /** A `1` or `0` per slot, for SQL to test with `substr`. Undefined when no session qualifies. */
  mask(wanted?: (session: Session, slot: number) => boolean): string | undefined {
    const mask = this.sessions
      .map((session, slot) => (session && (wanted?.(session, slot) ?? true) ? '1' : '0'))
      .join('');
    return mask.includes('1') ? mask : undefined;
  }
}

/** One index as of one listing. */
export class IndexView {
  /** Newest first. */
  readonly slices: Slice[];
  #sessionCount: number | undefined;
  #forkCopies: ForkCopies | undefined;

  constructor(slices: Slice[]) {
    this.slices = slices;
  }

  /** At least one for each session that the view covers. */
  get records(): SessionRecord[] {
    return this.slices.flatMap(({ shard, sessions }) => shard.records.filter((_, slot) => sessions[slot]));
  }

  get sessionCount(): number {
    return (this.#sessionCount ??= distinct(this.slices.flatMap(({ sessions }) => sessions)).length);
  }

  get forkCopies(): ForkCopies {
    const decode = ([originals, copies]: [Uint8Array, Uint8Array]): Fingerprints => [
      unpacked(Float64Array, originals),
      unpacked(Float64Array, copies),
    ];
    return (this.#forkCopies ??= new ForkCopies(
      this.perSession('SELECT slot, originals, copies FROM fingerprints', decode),
    ));
  }

  /** Whether a row with this copy mark is already counted in another session. */
  isDuplicate(mark: number, session: Session): boolean {
    return mark !== 0 && this.forkCopies.isDuplicate(mark, session);
  }

  perSession<Row extends SqlValue[], Value>(sql: string, decode: (row: Row) => Value): [Session, Value][] {
    const values: [Session, Value][] = [];
    for (const { shard, sessions } of this.slices) {
      for (const [slot, value] of shard.bySlot(sql, decode)) {
        const session = sessions[slot];
        if (session) values.push([session, value]);
      }
    }
    return values;
  }
}
