import type { History } from '../opencode/history';
import type { Listing } from '../opencode/listing';
import type { Session } from '../opencode/model';
import { entryOf, sumOf } from '../shared/collections';
import { QUIET_MS } from '../shared/timing';
import type { IndexName } from './build-shard';
import { ChangedSessions } from './changed-sessions';
import { isDeleted } from './deleted-sessions';
import { IndexView, Slice } from './index-view';
import type { Supplier } from './indexes/meaning';
import { splitByTime, type TimeRange } from './ranges';
import { type Builder, SavedShards } from './saved-shards';
import { isSetBack, SetBackError } from './set-back';
import { DamagedShardError, type Shard } from './shard';
import type { ShardFolder } from './shard-folder';

/** With more changed sessions than this, building a range anew beats indexing each in memory. */
const MAX_CHANGED_SESSIONS = 12;

export interface Waiting {
  /** Answer from the shards that are ready, and leave the rest building. */
  partial?: boolean;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

const rangesByListing = new WeakMap<Listing, TimeRange[]>();

/** One index, kept current: saved shards, and shards in memory for the sessions that have changed since. */
export class ShardedIndex {
  readonly #history: History;
  readonly #saved: SavedShards;
  readonly #changed: ChangedSessions;
  #latest: { listing: Listing; view: IndexView } | undefined;
  #cursor: string | undefined;
  /** Replaced shards stay open while a query may still be reading them. */
  #retired: Shard[] = [];
  #users = 0;

  constructor(name: IndexName, folder: ShardFolder, history: History, build: Builder, supply: Supplier) {
    const supplied: Builder = (job, urgent) => build({ ...job, supplies: supply(job.sessions) }, urgent);
    this.#history = history;
    this.#changed = new ChangedSessions(name, history.reader, supply, (shard) => this.#retire(shard));
    this.#saved = new SavedShards(name, folder, supplied, (shard) => this.#retire(shard));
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
      Date.now() - Math.max(updatedAt, this.#changed.lastChangeOf(id)) > QUIET_MS;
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
    this.#changed.keepOnly(() => false);
  }

  async #prepare(listing: Listing): Promise<[TimeRange[], Map<string, string>]> {
    const ranges = entryOf(rangesByListing, listing, () => splitByTime(listing.sessions));
    const markers = await listing.markers();
    if (this.#cursor !== listing.cursor) {
      this.#cursor = listing.cursor;
      this.#saved.forgetIncomplete();
      this.#changed.forgetIncomplete();
    }
    await this.#saved.follow(ranges);
    return [ranges, markers];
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

    const slices: Promise<Slice[]>[] = [];
    const changed = new Set<string>();
    for (const range of ranges) {
      for (const session of partial && due.includes(range) ? [] : this.#changedIn(range, markers)) {
        changed.add(session.id);
        slices.push(
          this.#changed
            .shardsOf(session, markers.get(session.id) ?? '')
            .then((shards) => shards.map((shard) => new Slice(shard, [session]))),
        );
      }
      const shard = this.#saved.get(range);
      const current = shard?.records.map(({ id, marker }) =>
        markers.get(id) === marker ? listing.byId.get(id) : undefined,
      );
      if (shard && current) slices.push(Promise.resolve([new Slice(shard, current)]));
    }
    this.#changed.keepOnly((id) => changed.has(id));

    const view = new IndexView((await Promise.all(slices)).flat());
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
    if (ranges.length === 0) return;
    onProgress?.(done, total);
    await Promise.all(
      ranges.map(async (range) => {
        await this.#saved.rebuild(range, markers, urgent);
        onProgress?.((done += range.sessions.length), total);
      }),
    );
    const now = await this.#history.listing();
    const unsound = ranges.filter(({ sessions }) => now !== listing && sessions.some((own) => isSetBack(own, now)));
    for (const shard of unsound.flatMap((range) => this.#saved.get(range) ?? [])) this.#saved.discard(shard);
    if (unsound.length > 0) throw new SetBackError();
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
