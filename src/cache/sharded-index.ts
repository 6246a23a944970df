import type { Listing } from '../opencode/listing';
import type { Session } from '../opencode/model';
import type { Reader } from '../opencode/reader';
import { entryOf, sumOf } from '../shared/collections';
import { QUIET_MS } from '../shared/timing';
import { loadEngine } from '../sqlite/connection';
import { buildShard, type IndexName } from './build-shard';
import { isDeleted } from './deleted-sessions';
import { IndexView, Slice } from './index-view';
import { splitByTime, type TimeRange } from './ranges';
import { type Builder, SavedShards } from './saved-shards';
import { DamagedShardError, Shard } from './shard';
import type { ShardFolder } from './shard-folder';

/** With more changed sessions than this, building a range anew beats indexing each in memory. */
const MAX_CHANGED_SESSIONS = 12;

export interface Waiting {
  /** Answer from the shards that are ready, and leave the rest building. */
  partial?: boolean;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

interface ChangedSession {
  marker: string;
  since: number;
  shard: Promise<Shard>;
  /** `shard`, once it is ready. */
  built?: Shard;
}

const rangesByListing = new WeakMap<Listing, TimeRange[]>();

/** One index, kept current: saved shards, and a shard in memory for each session that has changed since. */
export class ShardedIndex {
  readonly #name: IndexName;
  readonly #reader: Reader;
  readonly #saved: SavedShards;
  readonly #changed = new Map<string, ChangedSession>();
  #latest: { listing: Listing; view: IndexView } | undefined;
  #cursor: string | undefined;
  /** Replaced shards stay open while a query may still be reading them. */
  #retired: Shard[] = [];
  #users = 0;

  constructor(name: IndexName, folder: ShardFolder, reader: Reader, build: Builder) {
    this.#name = name;
    this.#reader = reader;
    this.#saved = new SavedShards(name, folder, build, (shard) => this.#retire(shard));
  }

  get saveFailure(): string | undefined {
    return this.#saved.saveFailure;
  }

  /** `read` runs again if it comes upon a damaged shard, once that is rebuilt. */
  async use<Value>(
    listing: Listing,
    waiting: Waiting,
    read: (view: IndexView) => Value | Promise<Value>,
  ): Promise<Value> {
    this.#users++;
    try {
      for (const discarded = new Set<string>(); ;) {
        try {
          return await read(await this.#view(listing, waiting));
        } catch (error) {
          if (!(error instanceof DamagedShardError) || !error.shard.file || discarded.has(error.shard.file))
            throw error;
          discarded.add(error.shard.file);
          this.#saved.discard(error.shard);
        }
      }
    } finally {
      this.#users--;
      this.#closeRetired();
    }
  }

  /** Saves what is missing or has gone quiet, and takes deleted sessions off the disk. */
  async maintain(listing: Listing, onProgress?: Waiting['onProgress']): Promise<void> {
    const [ranges, markers] = await this.#prepare(listing);
    const isQuiet = ({ id, updatedAt }: Session): boolean =>
      Date.now() - Math.max(updatedAt, this.#changed.get(id)?.since ?? 0) > QUIET_MS;
    const due = ranges.filter((range) => {
      const records = this.#saved.get(range)?.records;
      const hasDeleted = records?.some((record) => isDeleted(record, listing));
      return !records || hasDeleted || this.#changedIn(range, markers).some(isQuiet);
    });
    await this.#rebuild(due, listing, markers, false, onProgress);
    await this.#saved.sweep(ranges, listing);
  }

  removeDeleted(listing: Listing): Promise<void> {
    return this.#saved.removeDeleted(listing);
  }

  close(): void {
    this.#saved.close();
    this.#forgetChangedExcept(new Set());
  }

  async #prepare(listing: Listing): Promise<[TimeRange[], Map<string, string>]> {
    const ranges = entryOf(rangesByListing, listing, () => splitByTime(listing.sessions));
    const markers = await listing.markers();
    if (this.#cursor !== listing.cursor) {
      this.#cursor = listing.cursor;
      this.#forgetIncomplete();
    }
    await this.#saved.follow(ranges);
    return [ranges, markers];
  }

  /** What kept a session from being read may have passed, though its marker is the same. */
  #forgetIncomplete(): void {
    this.#saved.forgetIncomplete();
    for (const [id, { built }] of this.#changed) if (built?.isComplete === false) this.#forgetChanged(id);
  }

  #changedIn(range: TimeRange, markers: Map<string, string>): Session[] {
    const shard = this.#saved.get(range);
    return range.sessions.filter(({ id }) => shard?.markerOf(id) !== markers.get(id));
  }

  async #view(listing: Listing, { partial, signal, onProgress }: Waiting): Promise<IndexView> {
    if (this.#latest?.listing === listing) return this.#latest.view;
    const [ranges, markers] = await this.#prepare(listing);
    const due = ranges.filter(
      (range) => !this.#saved.get(range) || this.#changedIn(range, markers).length > MAX_CHANGED_SESSIONS,
    );
    const built = this.#rebuild(due, listing, markers, true, onProgress);
    if (partial)
      built.catch(() => {}); // reported to whoever waits for the whole index
    else await unlessAborted(built, signal);

    const slices: Promise<Slice>[] = [];
    const changed = new Set<string>();
    for (const range of ranges) {
      for (const session of partial && due.includes(range) ? [] : this.#changedIn(range, markers)) {
        changed.add(session.id);
        slices.push(
          this.#inMemory(session, markers.get(session.id) ?? '').then((shard) => new Slice(shard, [session])),
        );
      }
      const shard = this.#saved.get(range);
      const current = shard?.records.map(({ id, marker }) =>
        markers.get(id) === marker ? listing.byId.get(id) : undefined,
      );
      if (shard && current) slices.push(Promise.resolve(new Slice(shard, current)));
    }
    this.#forgetChangedExcept(changed);

    const view = new IndexView(await Promise.all(slices));
    const isLasting = !(partial && due.length > 0) && !view.slices.some(({ shard }) => this.#retired.includes(shard));
    if (isLasting) this.#latest = { listing, view };
    return view;
  }

  async #rebuild(
    ranges: TimeRange[],
    listing: Listing,
    markers: Map<string, string>,
    urgent: boolean,
    onProgress: Waiting['onProgress'],
  ): Promise<void> {
    const total = listing.sessions.length;
    let done = total - sumOf(ranges, ({ sessions }) => sessions.length);
    if (ranges.length > 0) onProgress?.(done, total);
    await Promise.all(
      ranges.map(async (range) => {
        await this.#saved.rebuild(range, markers, urgent);
        onProgress?.((done += range.sessions.length), total);
      }),
    );
  }

  #inMemory(session: Session, marker: string): Promise<Shard> {
    const known = this.#changed.get(session.id);
    if (known?.marker === marker) return known.shard;
    if (known) this.#forgetChanged(session.id);
    const shard = buildShard({ index: this.#name, sessions: [session], markers: [marker] }, this.#reader).then(
      async ({ bytes }) => (changed.built = new Shard(await loadEngine(), bytes as Uint8Array)),
    );
    // Seeing it change twice shows that it is active, whatever its row says.
    const changed: ChangedSession = { marker, shard, since: known ? Date.now() : 0 };
    this.#changed.set(session.id, changed);
    return shard;
  }

  #forgetChangedExcept(kept: Set<string>): void {
    for (const id of this.#changed.keys()) if (!kept.has(id)) this.#forgetChanged(id);
  }

  #forgetChanged(id: string): void {
    this.#changed.get(id)?.shard.then(
      (shard) => this.#retire(shard),
      () => {},
    );
    this.#changed.delete(id);
  }

  #retire(shard: Shard): void {
    if (this.#latest?.view.slices.some((slice) => slice.shard === shard)) this.#latest = undefined;
    this.#retired.push(shard);
    this.#closeRetired();
  }

  #closeRetired(): void {
    if (this.#users > 0) return;
    for (const shard of this.#retired) shard.close();
    this.#retired = [];
  }
}

/** Stops waiting when the signal fires. The work itself goes on, since the next query will want it. */
function unlessAborted(work: Promise<void>, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason as Error);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}
