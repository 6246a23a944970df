import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { Message, Session } from '../opencode/model';
import type { Reader } from '../opencode/reader';
import { loadEngine } from '../sqlite/connection';
import { definitionOf, type IndexName, shardBytes } from './build-shard';
import type { Supplier } from './indexes/meaning';
import { Shard } from './shard';

const PIECE_MESSAGES = 50;

interface Changed {
  marker: string;
  /** When it was last seen to change, or 0 if it has been seen only once. */
  since: number;
  /** By the digest of their messages. */
  pieces: Promise<Map<string, Shard>>;
  isComplete: boolean;
}

/** Pieces end on a reply, so that no prompt is parted from the model that answered it. */
function inPieces(messages: Message[]): Message[][] {
  const pieces: Message[][] = [[]];
  for (const message of messages) {
    const last = pieces.at(-1) as Message[];
    if (last.length >= PIECE_MESSAGES && last.at(-1)?.model) pieces.push([message]);
    else last.push(message);
  }
  return pieces;
}

/** Shards in memory, for the sessions of one index that have changed since their range was saved. */
export class ChangedSessions {
  readonly #index: IndexName;
  readonly #reader: Reader;
  readonly #supply: Supplier;
  readonly #retire: (shard: Shard) => void;
  readonly #sessions = new Map<string, Changed>();

  constructor(index: IndexName, reader: Reader, supply: Supplier, retire: (shard: Shard) => void) {
    this.#index = index;
    this.#reader = reader;
    this.#supply = supply;
    this.#retire = retire;
  }

  /** Seeing a session change twice shows that it is active, whatever its row says. */
  lastChangeOf(id: string): number {
    return this.#sessions.get(id)?.since ?? 0;
  }

  /** Newest messages first. */
  async shardsOf(session: Session, marker: string): Promise<Shard[]> {
    let changed = this.#sessions.get(session.id);
    if (changed?.marker !== marker) {
      const pieces = this.#build(session, changed?.pieces);
      const next: Changed = (changed = { marker, since: changed ? Date.now() : 0, pieces, isComplete: true });
      this.#sessions.set(session.id, next);
      pieces.then(
        (built) => (next.isComplete = [...built.values()].every(({ isComplete }) => isComplete)),
        () => (next.isComplete = false),
      );
    }
    return [...(await changed.pieces).values()].reverse();
  }

  /** What kept a session from being read may have passed, though its marker is the same. */
  forgetIncomplete(): void {
    this.keepOnly((id) => this.#sessions.get(id)?.isComplete === true);
  }

  keepOnly(isKept: (id: string) => boolean): void {
    for (const [id, { pieces }] of this.#sessions) {
      if (isKept(id)) continue;
      this.#sessions.delete(id);
      pieces.then(
        (built) => built.forEach(this.#retire),
        () => {},
      );
    }
  }

  /** A new message in a long session costs one piece, where the index allows pieces. */
  async #build(session: Session, before: Changed['pieces'] | undefined): Promise<Map<string, Shard>> {
    const earlier = (await before?.catch(() => undefined)) ?? new Map<string, Shard>();
    const { depth, isDivisible } = definitionOf(this.#index);
    const built = new Map<string, Shard>();
    for await (const read of this.#reader.each([session], depth)) {
      for (const messages of isDivisible ? inPieces(read.messages) : [read.messages]) {
        const digest =
          isDivisible &&
          createHash('sha1')
            .update(JSON.stringify([read.failure, messages]))
            .digest('hex');
        let shard = digest && earlier.get(digest);
        if (!shard) {
          const [bytes] = await shardBytes(this.#index, [{ ...read, messages }], [], this.#supply([session]));
          shard = new Shard(await loadEngine(), bytes);
          await setImmediate(); // other queries get their turn
        }
        built.set(digest || '', shard);
      }
    }
    for (const [digest, shard] of earlier) if (built.get(digest) !== shard) this.#retire(shard);
    return built;
  }
}
