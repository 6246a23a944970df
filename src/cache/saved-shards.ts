import { existsSync } from 'node:fs';
import { isAbsent } from '../opencode/errors';
import type { Listing } from '../opencode/listing';
import { entryOf } from '../shared/collections';
import { type Engine, loadEngine } from '../sqlite/connection';
import type { BuiltShard, IndexName, ShardJob } from './build-shard';
import { buildOnce } from './claims';
import { isDeleted, isOnFailedSource } from './deleted-sessions';
import type { TimeRange } from './ranges';
import { Shard } from './shard';
import type { ShardFolder } from './shard-folder';

/** Runs a job, on another thread where there is one. An urgent job has a query waiting for it. */
export type Builder = (job: ShardJob, urgent: boolean) => Promise<BuiltShard>;

/** The shard of each time range of one index: opening, building and removing them. */
export class SavedShards {
  /** Why the last shard had to stay in memory. */
  saveFailure: string | undefined;
  readonly #index: IndexName;
  readonly #folder: ShardFolder;
  readonly #build: Builder;
  readonly #retire: (shard: Shard) => void;
  readonly #open = new Map<string, Shard>();
  readonly #building = new Map<string, Promise<void>>();
  /** Files that were found damaged, until they are known to have gone. A read-only folder keeps them. */
  readonly #damaged = new Set<string>();

  constructor(index: IndexName, folder: ShardFolder, build: Builder, retire: (shard: Shard) => void) {
    this.#index = index;
    this.#folder = folder;
    this.#build = build;
    this.#retire = retire;
  }

  get({ key }: TimeRange): Shard | undefined {
    return this.#open.get(key);
  }

  /** Opens what is on disk for these ranges, and lets go of the shards of any others. */
  async follow(ranges: TimeRange[]): Promise<void> {
    const engine = await loadEngine();
    const keys = new Set(ranges.map(({ key }) => key));
    for (const key of this.#open.keys()) if (!keys.has(key)) this.#put(key, undefined);
    if (this.#open.size === keys.size) return;
    for (const { rangeKey, path } of this.#folder.list(this.#index)) {
      if (keys.has(rangeKey) && !this.#open.has(rangeKey)) this.#put(rangeKey, this.#openFile(engine, path));
    }
  }

  rebuild(range: TimeRange, markerOf: Map<string, string>, urgent: boolean): Promise<void> {
    return entryOf(this.#building, range.key, () =>
      this.#rebuild(range, markerOf, urgent).finally(() => this.#building.delete(range.key)),
    );
  }

  discard(damaged: Shard): void {
    if (damaged.file) this.#removeDamaged(damaged.file);
    for (const [key, shard] of this.#open) if (shard === damaged) this.#put(key, undefined);
  }

  /** Lets go of the shards that lack a session because it could not be read. */
  forgetIncomplete(): void {
    for (const [key, shard] of this.#open) if (!shard.isComplete) this.#put(key, undefined);
  }

  /** Removes the files that hold a deleted session, and leaves building them again to whoever needs them. */
  async removeDeleted(listing: Listing): Promise<void> {
    const engine = await loadEngine();
    for (const { path } of this.#folder.list(this.#index)) {
      const shard = this.#openFile(engine, path);
      shard?.close();
      if (shard?.records.some((record) => isDeleted(record, listing))) this.#folder.remove(path);
    }
  }

  /** Removes the files that newer ones replace, unless they hold sessions that are only unreadable for now. */
  async sweep(ranges: TimeRange[], listing: Listing): Promise<void> {
    const engine = await loadEngine();
    const wanted = new Set(ranges.map(({ key }) => key));
    for (const { rangeKey, path } of this.#folder.list(this.#index)) {
      if (wanted.delete(rangeKey)) continue;
      const shard = listing.failedSources.length > 0 ? this.#openFile(engine, path) : undefined;
      shard?.close();
      if (!shard?.records.some((record) => isOnFailedSource(record, listing))) this.#folder.remove(path);
    }
  }

  close(): void {
    for (const key of this.#open.keys()) this.#put(key, undefined);
  }

  async #rebuild(
    { key, sessions: unsorted }: TimeRange,
    markerOf: Map<string, string>,
    urgent: boolean,
  ): Promise<void> {
    const sessions = unsorted.toSorted((a, b) => a.createdAt - b.createdAt || (a.id < b.id ? -1 : 1));
    const markers = sessions.map(({ id }) => markerOf.get(id) ?? '');
    const job = { index: this.#index, sessions, markers };
    const file = this.#folder.fileFor(this.#index, key, [sessions.map(({ id }) => id), markers]);
    if (!existsSync(file)) this.#damaged.delete(file);
    const { bytes, saveFailure } = (await buildOnce(file, () => this.#build({ ...job, file }, urgent))) ?? {};
    const engine = await loadEngine();
    // Another process may have swept the file away already, and a full disk can cut it short without an error.
    const saved = bytes ? undefined : this.#openFile(engine, file);
    this.saveFailure = this.#damaged.has(file) ? 'the disk may be full or read-only' : saveFailure;
    const shard = saved ?? new Shard(engine, bytes ?? ((await this.#build(job, urgent)).bytes as Uint8Array));
    const replaced = this.#open.get(key)?.file;
    if (replaced && replaced !== file) this.#folder.remove(replaced);
    this.#put(key, shard);
  }

  #openFile(engine: Engine, path: string): Shard | undefined {
    try {
      return this.#damaged.has(path) ? undefined : new Shard(engine, path);
    } catch (error) {
      if (!isAbsent(error)) this.#removeDamaged(path);
      return undefined;
    }
  }

  #removeDamaged(path: string): void {
    this.#damaged.add(path);
    this.#folder.remove(path);
  }

  #put(key: string, shard: Shard | undefined): void {
    const previous = this.#open.get(key);
    if (previous) this.#retire(previous);
    if (shard) this.#open.set(key, shard);
    else this.#open.delete(key);
  }
}
