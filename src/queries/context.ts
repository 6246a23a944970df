import type { IndexName } from '../cache/build-shard';
import type { Cache } from '../cache/cache';
import type { IndexView } from '../cache/index-view';
import { skippedRowsOf } from '../opencode/content';
import { cannotRead } from '../opencode/errors';
import type { History } from '../opencode/history';
import type { Depth, Entry } from '../opencode/layouts/entry';
import type { Listing } from '../opencode/listing';
import type { Message, Session, SkippedRow } from '../opencode/model';
import { distinct, groupBy } from '../shared/collections';
import { plural } from '../shared/format';
import { InputError } from './query';
import type { Hit } from './search/hits';
import type { TaskRunner } from './tasks';

export interface Progress {
  activity: 'indexing' | 'scanning' | 'following' | 'hashing' | 'downloading';
  /** In sessions, or in bytes when hashing or downloading. */
  done: number;
  total: number;
  /** Found since the last report. */
  hits?: Hit[];
  events?: object[];
  /** To be shown even where progress is not. */
  notice?: string;
}

export interface RunOptions {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** Masks likely secrets in messages as they are read, before they are searched or shortened. */
  masksSecrets?: boolean;
}

export interface Services {
  history: History;
  cache: Cache;
  tasks: TaskRunner;
  /** What relative paths in a question start from. */
  cwd: string;
}

/** What one run of a query works with. Reading through it gathers the answer's warnings. */
export class Context {
  readonly services: Services;
  readonly listing: Listing;
  readonly signal: AbortSignal | undefined;
  readonly masksSecrets: boolean;
  readonly report: (progress: Progress) => void;
  readonly #warnings = new Set<string>();
  readonly #skipped = new Map<string, SkippedRow>();

  constructor(services: Services, listing: Listing, options: RunOptions) {
    this.services = services;
    this.listing = listing;
    this.signal = options.signal;
    this.masksSecrets = options.masksSecrets ?? false;
    this.report = (progress) => options.onProgress?.(progress);
    for (const { path, reason } of listing.failedSources) this.warn(cannotRead(path, reason));
    this.skip(listing.skippedRows);
  }

  get warnings(): string[] {
    const groups = groupBy(this.#skipped.values(), ({ source, reason }) => `${source}: ${reason}`);
    const skipped = [...groups].map(([where, rows]) => {
      const ids = rows
        .slice(0, 3)
        .map(({ id }) => id)
        .join(', ');
      return `Skipped ${plural(rows.length, 'row')} in ${where} (${ids}${rows.length > 3 ? ', …' : ''}).`;
    });
    return [...this.#warnings, ...skipped];
  }

  warn(message: string): void {
    this.#warnings.add(message);
  }

  skip(rows: SkippedRow[]): void {
    for (const row of rows) this.#skipped.set(row.source + row.id, row);
  }

  session(id: string): Session {
    const session = this.listing.byId.get(id.trim());
    if (!session) throw new InputError([`No session has the id ${id}.`, ...this.#warnings].join(' '));
    return session;
  }

  async entries(session: Session): Promise<Entry[]> {
    const [entries = []] = await this.services.history.reader.entries([session]);
    return entries;
  }

  async load(entries: Entry[], depth?: Depth): Promise<Message[]> {
    this.signal?.throwIfAborted();
    const messages = await this.services.history.reader.load(entries, depth);
    this.skip(skippedRowsOf(messages));
    if (!this.masksSecrets) return messages;
    const sessions = distinct(entries.map(({ copy }) => this.listing.byId.get(copy.id)));
    return (await import('./export/masked-messages')).maskMessages(messages, sessions, this.services.history.reader);
  }

  async messages(session: Session, depth?: Depth): Promise<Message[]> {
    return this.load(await this.entries(session), depth);
  }

  /** Scattered messages, in the order asked for; undefined for one that has gone. */
  async lookUp(wanted: { session: Session; messageId: string }[]): Promise<(Message | undefined)[]> {
    const sessions = [...new Set(wanted.map(({ session }) => session))];
    const ids = new Set(wanted.map(({ messageId }) => messageId));
    const entries = (await this.services.history.entries(sessions, this.listing))
      .flat()
      .filter(({ head }) => ids.has(head.id));
    const byId = new Map((await this.load(entries)).map((message) => [message.id, message]));
    return wanted.map(({ messageId }) => byId.get(messageId));
  }

  /** Waits for an index, unless `partial`, and reads it. */
  useIndex<Value>(
    name: IndexName,
    read: (view: IndexView) => Value | Promise<Value>,
    partial: boolean = false,
  ): Promise<Value> {
    const { cache } = this.services;
    const index = cache.index(name);
    const onProgress = (done: number, total: number): void => this.report({ activity: 'indexing', done, total });
    return index.use(this.listing, { partial, signal: this.signal, onProgress }, (view) => {
      const { records } = view;
      for (const { skipped } of records) this.skip(skipped);
      for (const [failure, failed] of groupBy(records, ({ failure }) => failure)) {
        if (failure) this.warn(`${failure} The content of ${plural(failed.length, 'session')} is left out.`);
      }
      if (index.saveFailure) this.warn(`Cannot save the cache in ${cache.folder.path}: ${index.saveFailure}.`);
      return read(view);
    });
  }
}
