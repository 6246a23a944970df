import { readFile, stat } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import { type Fields, fields, instant, isFields, list, parseJson, text } from '../json-values';
import type { Entry } from '../layouts/entry';
import { readSessionInfo } from '../layouts/session-info';
import { readV1Message, withV1Parts } from '../layouts/v1-message';
import { withV2Content } from '../layouts/v2-message';
import { v2Entries } from '../layouts/v2-entries';
import type { Message, StoredSession } from '../model';
import type { Source, SourceContents } from './source';

const MAX_FILE_MB = 400;
const REMEMBER_MS = 60_000;

interface Parsed {
  session: StoredSession;
  items: Fields[];
}

function orMalformed(value: unknown): Fields | string {
  return isFields(value) ? value : 'malformed';
}

function timeOf(data: unknown, session: StoredSession): number {
  return instant(fields(fields(data).time).created) ?? session.updatedAt;
}

function readV1(items: Fields[], session: StoredSession): Message[] {
  return items.map(({ info, parts }, index) => {
    const id = text(fields(info).id) ?? `message ${index + 1}`;
    const head = readV1Message(id, timeOf(info, session), orMalformed(info), session);
    return withV1Parts(
      head,
      list(parts).map((part) => [text(fields(part).id) ?? id, orMalformed(part)]),
      session,
    );
  });
}

function readV2(items: Fields[], session: StoredSession): Message[] {
  const rows = items.map((data, index) => ({
    id: text(data.id) ?? `message ${index + 1}`,
    type: text(data.type) ?? 'unknown',
    createdAt: timeOf(data, session),
    data,
  }));
  const byId = new Map(rows.map(({ id, data }) => [id, data]));
  return v2Entries(rows, session, (id) => Boolean(byId.get(id)?.error)).map(({ head, v2Type = '' }) =>
    withV2Content(head, v2Type, byId.get(head.id) ?? {}, [], session),
  );
}

/** A file written by `opencode export` (1.x) or `opencode session export` (2.x). */
export class ExportSource implements Source {
  readonly #path: string;
  /** Every page of a transcript asks again, and the file can only be parsed whole. */
  readonly #parsed = new LRUCache<string, Parsed>({
    max: 1,
    ttl: REMEMBER_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  constructor(path: string) {
    this.#path = path;
  }

  async state(): Promise<string> {
    const { size, mtimeMs } = await stat(this.#path);
    return `${size}:${mtimeMs}`;
  }

  async list(): Promise<SourceContents> {
    return { sessions: [(await this.#read()).session], projects: [], skipped: [] };
  }

  async markers(): Promise<string[]> {
    return [await this.state()];
  }

  /** Each head is the whole message, since the file can only be read whole. */
  async entries(): Promise<Entry[][]> {
    const { session, items } = await this.#read();
    return [(session.layout === '2.x' ? readV2 : readV1)(items, session).map((head) => ({ head, copy: session }))];
  }

  load(entries: Entry[]): Promise<Message[]> {
    return Promise.resolve(entries.map(({ head }) => head));
  }

  async #read(): Promise<Parsed> {
    const state = await this.state();
    const parsed = this.#parsed.get(state) ?? (await this.#parse());
    this.#parsed.set(state, parsed);
    return parsed;
  }

  async #parse(): Promise<Parsed> {
    if ((await stat(this.#path)).size > MAX_FILE_MB * 2 ** 20) throw new Error(`it is larger than ${MAX_FILE_MB} MB`);
    const content = parseJson(new TextDecoder().decode(await readFile(this.#path)));
    if (content === undefined)
      throw new Error('it is not valid UTF-8 JSON; an export sent through a pipe can be cut short');
    const { info, messages } = fields(content);
    const session = readSessionInfo(fields(info), this.#path, fields(info).location ? '2.x' : '1.x', new Map());
    if (!session || !Array.isArray(messages)) throw new Error('it is not a session exported by OpenCode');
    return { session, items: list(messages).map(fields) };
  }
}
