import { setImmediate } from 'node:timers/promises';
import { entryOf } from '../shared/collections';
import { cannotRead, describeError } from './errors';
import type { Depth, Entry } from './layouts/entry';
import { isV2Request } from './layouts/v2-message';
import { isExportFile, isLegacyStorage } from './locations';
import { mergeEntries } from './merge';
import type { Message, Session, StoredSession } from './model';
import { DatabaseSource } from './sources/database-source';
import { ExportSource } from './sources/export-source';
import { JsonSource } from './sources/json-source';
import type { Source } from './sources/source';

const BATCH_MESSAGES = 300;

export interface ReadSession {
  session: Session;
  messages: Message[];
  failure?: string;
}

function openSource(path: string): Source {
  if (isExportFile(path)) return new ExportSource(path);
  return isLegacyStorage(path) ? new JsonSource(path) : new DatabaseSource(path);
}

/** Reads the messages of listed sessions, from however many places hold them. */
export class Reader {
  readonly #sources = new Map<string, Source>();

  source(path: string): Source {
    return entryOf(this.#sources, path, () => openSource(path));
  }

  /** For each session, a value that differs whenever anything read from it would. */
  async markers(sessions: Session[]): Promise<string[]> {
    const copies = sessions.flatMap((session) => session.copies);
    const markers = await this.#bySource(
      copies,
      (copy) => copy,
      // One damaged source must not stop the rest. Reading its messages gives the cause.
      (source, own) => source.markers(own).catch(() => own.map(() => 'unreadable')),
    );
    let next = 0;
    return sessions.map(({ copies, directory, root, revertedFrom }) => {
      const stored = copies.map((copy) => `${copy.layout} ${copy.updatedAt} ${copy.totalCost} ${markers[next++]}`);
      return `${stored.join()} ${revertedFrom} ${directory} ${root}`;
    });
  }

  async entries(sessions: Session[]): Promise<Entry[][]> {
    const copies = sessions.flatMap((session) => session.copies);
    const lists = await this.#bySource(
      copies,
      (copy) => copy,
      (source, own) => source.entries(own),
    );
    let next = 0;
    return sessions.map((session) => {
      const entries = mergeEntries(lists.slice(next, (next += session.copies.length)));
      let undone = false;
      for (const { head } of entries) {
        undone ||= head.id === session.revertedFrom;
        if (undone) head.undone = true;
        // A fork copies messages with their times, and 1.x leaves no other trace of that.
        if (head.createdAt < session.createdAt) head.inherited = true;
      }
      return entries;
    });
  }

  async load(entries: Entry[], depth: Depth = 'content'): Promise<Message[]> {
    const isNeeded = ({ v2Type }: Entry): boolean =>
      depth === 'content' || (v2Type !== undefined && isV2Request(v2Type));
    const loaded = await this.#bySource(
      entries.filter(isNeeded),
      (entry) => entry.copy,
      (source, own) => source.load(own, depth),
    );
    let next = 0;
    return entries.map((entry) => (isNeeded(entry) ? (loaded[next++] as Message) : entry.head));
  }

  async messages(session: Session, depth: Depth = 'content'): Promise<Message[]> {
    const [entries = []] = await this.entries([session]);
    return this.load(entries, depth);
  }

  /** Every session in order. One that cannot be read comes with the reason, and does not stop the rest. */
  async *each(sessions: Session[], depth: Depth): AsyncGenerator<ReadSession> {
    let done = 0;
    try {
      for await (const read of this.#inBatches(sessions, depth)) {
        done++;
        yield read;
      }
    } catch {
      for (const session of sessions.slice(done)) {
        yield await this.messages(session, depth).then(
          (messages) => ({ session, messages }),
          (error: Error) => ({ session, messages: [], failure: error.message }),
        );
      }
    }
  }

  /** Batches spare opening the file for each session, and bound the memory. */
  async *#inBatches(sessions: Session[], depth: Depth): AsyncGenerator<ReadSession> {
    const lists = await this.entries(sessions);
    for (let start = 0, end = 0; start < sessions.length; start = end) {
      for (let count = 0; end < sessions.length && count < BATCH_MESSAGES; end++) count += lists[end]?.length ?? 0;
      await setImmediate(); // this thread may also be the one that hands out work to the others
      const messages = await this.load(lists.slice(start, end).flat(), depth);
      for (let index = start; index < end; index++) {
        yield { session: sessions[index] as Session, messages: messages.splice(0, lists[index]?.length) };
      }
    }
  }

  /** Asks each source about its own items, and puts the answers back in the items' order. */
  async #bySource<Item, Value>(
    items: Item[],
    copyOf: (item: Item) => StoredSession,
    read: (source: Source, items: Item[]) => Promise<Value[]>,
  ): Promise<Value[]> {
    const values = new Array<Value>(items.length);
    for (const path of new Set(items.map((item) => copyOf(item).source))) {
      const positions = [...items.keys()].filter((index) => copyOf(items[index] as Item).source === path);
      try {
        const answers = await read(
          this.source(path),
          positions.map((index) => items[index] as Item),
        );
        positions.forEach((position, index) => (values[position] = answers[index] as Value));
      } catch (error) {
        throw new Error(cannotRead(path, describeError(error)), { cause: error });
      }
    }
    return values;
  }
}
