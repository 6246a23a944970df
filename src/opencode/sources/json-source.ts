import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { entryOf } from '../../shared/collections';
import { DAY } from '../../shared/format';
import { describeError, isAbsent } from '../errors';
import { type Fields, fields, instant } from '../json-values';
import { readProject } from '../layouts/checkouts';
import type { Entry } from '../layouts/entry';
import { decodeRow, MAX_ROW_BYTES, skippedRow } from '../layouts/rows';
import { readSessionInfo } from '../layouts/session-info';
import { readV1Message, withV1Parts } from '../layouts/v1-message';
import type { Message, StoredSession } from '../model';
import type { Source, SourceContents } from './source';

/** Files are rewritten in place, which no folder's time shows, so the newest sessions are checked file by file. */
const WATCHED_SESSIONS = 3;
const UTF8 = new TextDecoder();

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (isAbsent(error)) return [];
    throw error;
  }
}

function jsonFilesIn(folder: string): string[] {
  return namesIn(folder)
    .filter((name) => name.endsWith('.json') && !name.startsWith('.'))
    .map((name) => join(folder, name));
}

function readRow(file: string): [id: string, data: Fields | string] {
  const id = basename(file, '.json');
  try {
    return [id, decodeRow(statSync(file).size > MAX_ROW_BYTES ? null : UTF8.decode(readFileSync(file)))];
  } catch (error) {
    return [id, `unreadable (${describeError(error)})`];
  }
}

function modifiedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** The `storage` folder of releases up to 1.1, with a file per session, message and part. */
export class JsonSource implements Source {
  readonly #path: string;
  readonly #lastMessageTimes = new WeakMap<StoredSession, number>();
  #newest: { id: string; file: string }[] = [];

  constructor(path: string) {
    this.#path = path;
  }

  state(): Promise<string> {
    const folders = [...this.#projectFolders(), join(this.#path, 'message'), join(this.#path, 'part')];
    const newest = this.#newest.map(({ id, file }) => `${modifiedAt(file)}:${this.#marker(id)}`);
    return Promise.resolve([...folders.map(modifiedAt), ...newest].join());
  }

  list(): Promise<SourceContents> {
    const projects = new Map(
      jsonFilesIn(join(this.#path, 'project'))
        .map(readRow)
        .map(([id, data]) => [id, readProject(id, fields(data))]),
    );
    const contents: SourceContents = { sessions: [], projects: [...projects.values()], skipped: [] };
    const files: { id: string; file: string; updatedAt: number }[] = [];
    for (const file of this.#projectFolders().flatMap(jsonFilesIn)) {
      const [id, data] = readRow(file);
      // The id becomes part of a path, so it comes from the file's name and never from its content.
      const session = readSessionInfo({ ...fields(data), id }, this.#path, 'json', projects);
      if (session) {
        contents.sessions.push(session);
        files.push({ id, file, updatedAt: session.updatedAt });
      } else {
        contents.skipped.push(skippedRow(id, { source: this.#path }, typeof data === 'string' ? data : 'malformed'));
      }
    }
    this.#newest = files.sort((a, b) => b.updatedAt - a.updatedAt).slice(0, WATCHED_SESSIONS);
    return Promise.resolve(contents);
  }

  markers(copies: StoredSession[]): Promise<string[]> {
    return Promise.resolve().then(() => copies.map((copy) => this.#markerIfSettled(copy) ?? this.#marker(copy.id)));
  }

  entries(copies: StoredSession[]): Promise<Entry[][]> {
    return Promise.resolve(
      copies.map((copy) =>
        jsonFilesIn(join(this.#path, 'message', copy.id))
          .map(readRow)
          .map(([id, data]) => {
            const createdAt = instant(fields(fields(data).time).created) ?? copy.updatedAt;
            return { head: readV1Message(id, createdAt, data, copy), copy };
          })
          .sort((a, b) => a.head.createdAt - b.head.createdAt),
      ),
    );
  }

  load(entries: Entry[]): Promise<Message[]> {
    return Promise.resolve(
      entries.map(({ head, copy }) =>
        withV1Parts(head, jsonFilesIn(join(this.#path, 'part', head.id)).map(readRow), copy),
      ),
    );
  }

  #projectFolders(): string[] {
    const sessions = join(this.#path, 'session');
    return namesIn(sessions).map((name) => join(sessions, name));
  }

  /** Most sessions ended long ago, and then only a new message changes them, which `state` and their folder show. */
  #markerIfSettled(copy: StoredSession): string | undefined {
    const time = entryOf(this.#lastMessageTimes, copy, () => modifiedAt(join(this.#path, 'message', copy.id)));
    return Date.now() - Math.max(time, copy.updatedAt) > DAY ? String(time) : undefined;
  }

  /** Only the last message is still being written. */
  #marker(sessionId: string): string {
    const folder = join(this.#path, 'message', sessionId);
    const messages = jsonFilesIn(folder);
    const last = messages.at(-1);
    const tail = last ? [last, ...jsonFilesIn(join(this.#path, 'part', basename(last, '.json')))] : [];
    return [messages.length, tail.length, Math.max(modifiedAt(folder), ...tail.map(modifiedAt))].join(':');
  }
}
