import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { describeError } from './errors';
import type { Entry } from './layouts/entry';
import { Listing, type SourceReport } from './listing';
import { locate, type Located, type Places } from './locations';
import type { Session } from './model';
import { Reader } from './reader';
import type { SourceContents } from './sources/source';

const REMEMBERED_ENTRIES = 20_000;

interface Probe {
  located: Located;
  states: (string | Error)[];
  cursor: string;
}

/** Everything that OpenCode stored in some places, as it is now. */
export class History {
  readonly places: Places;
  readonly reader = new Reader();
  readonly #contents = new Map<string, { state: string; contents: SourceContents }>();
  readonly #entries = new LRUCache<string, Entry[]>({
    maxSize: REMEMBERED_ENTRIES,
    sizeCalculation: ({ length }) => length + 1,
  });
  #latest: { cursor: string; listing: Promise<Listing> } | undefined;

  constructor(places: Places) {
    this.places = places;
  }

  /** Differs whenever the history may have. Costs a few system calls. */
  async cursor(): Promise<string> {
    return (await this.#probe()).cursor;
  }

  /** Reads only the sources that changed since the last call. */
  async listing(): Promise<Listing> {
    const probe = await this.#probe();
    if (this.#latest?.cursor !== probe.cursor) this.#latest = { cursor: probe.cursor, listing: this.#list(probe) };
    const listing = await this.#latest.listing;
    if (listing.failedSources.length > 0) this.#latest = undefined; // the cause may pass without a change to the file
    return listing;
  }

  /**
   * `Reader.entries`, remembered while each session stays the same: typing a search asks for the same ones again.
   * Give the listing only if its markers are needed anyway.
   */
  async entries(sessions: Session[], listing?: Listing): Promise<Entry[][]> {
    const all = await listing?.markers();
    const markers = all ? sessions.map(({ id }) => all.get(id)) : await this.reader.markers(sessions);
    const keys = new Map(sessions.map((session, index) => [session, `${session.id} ${markers[index]}`]));
    const keyOf = (session: Session): string => keys.get(session) as string;
    const lists = new Map(sessions.map((session) => [session, this.#entries.get(keyOf(session))]));
    const missing = sessions.filter((session) => !lists.get(session));
    (await this.reader.entries(missing)).forEach((entries, index) => {
      const session = missing[index] as Session;
      lists.set(session, entries);
      this.#entries.set(keyOf(session), entries);
    });
    return sessions.map((session) => lists.get(session) ?? []);
  }

  async entriesOf(session: Session): Promise<Entry[]> {
    return (await this.entries([session]))[0] ?? [];
  }

  async #probe(): Promise<Probe> {
    const located = locate(this.places);
    const states = await Promise.all(
      located.sources.map(async (path) => {
        try {
          return await this.reader.source(path).state();
        } catch (error) {
          return error as Error;
        }
      }),
    );
    const cursor = createHash('sha1')
      .update(JSON.stringify([located, states.map(String)]))
      .digest('base64url');
    return { located, states, cursor };
  }

  async #list({ located, states, cursor }: Probe): Promise<Listing> {
    const reports: SourceReport[] = [];
    for (const [index, path] of located.sources.entries()) {
      try {
        const state = states[index] as string | Error;
        if (typeof state !== 'string') throw state;
        let known = this.#contents.get(path);
        if (known?.state !== state) known = { state, contents: await this.reader.source(path).list() };
        this.#contents.set(path, known);
        reports.push({ path, contents: known.contents });
      } catch (error) {
        reports.push({ path, failure: describeError(error) });
      }
    }
    return new Listing(cursor, located, reports, this.reader);
  }
}
