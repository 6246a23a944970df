// The part of the activity index that says which sessions touched which files.
import type { Edit, Message, Session } from '../../opencode/model';
import { fileName, pathWithin } from '../../shared/paths';
import type { Connection } from '../../sqlite/connection';
import { copyMark } from '../fork-copies';
import type { IndexView } from '../index-view';

export interface Touch {
  /** `changed` rests on a step's snapshot alone, so it may have been a command, a person or another session. */
  kind: 'edited' | 'changed' | 'read';
  path: string;
  /** Within its checkout; absent outside git. */
  relativePath?: string;
  time: number;
  messageId: string;
  /** The tool call's index among the message's parts. */
  part?: number;
  action?: Edit['action'];
  /** A move is a touch of both names, each pointing at the other. */
  movedFrom?: string;
  movedTo?: string;
  added?: number;
  removed?: number;
  undone?: boolean;
}

export interface SessionTouch extends Touch {
  session: Session;
}

export const TOUCHES_SCHEMA = `
  CREATE TABLE touches (name TEXT, slot INTEGER, time INTEGER, copy_mark INTEGER, json TEXT);
  CREATE INDEX touches_by_name ON touches (name)`;

export function touchesOf(message: Message): Touch[] {
  const touches: Touch[] = [];
  const add = (kind: Touch['kind'], path: string, details: Partial<Touch>): void => {
    const relativePath = message.root && pathWithin(message.root, path);
    touches.push({
      kind,
      path,
      relativePath,
      time: message.createdAt,
      messageId: message.id,
      undone: message.undone,
      ...details,
    });
  };
  message.parts.forEach((call, part) => {
    if (call.type !== 'tool' || call.status !== 'completed') return;
    const time = call.endedAt ?? message.createdAt;
    if (call.kind === 'read' && call.path) add('read', call.path, { part, time });
    for (const { path, action, movedFrom, added, removed } of call.edits ?? []) {
      add('edited', path, { part, time, action, movedFrom, added, removed });
      if (movedFrom) add('edited', movedFrom, { part, time, action, movedTo: path });
    }
  });
  const edited = new Set(touches.filter(({ kind }) => kind === 'edited').map(({ path }) => path));
  for (const path of new Set(message.changedFiles)) {
    if (!edited.has(path)) add('changed', path, { time: message.completedAt ?? message.createdAt });
  }
  return touches;
}

/** Lower case, because Windows names differ in it. The caller compares whole paths. */
function nameKey(path: string): string {
  return fileName(path).toLowerCase();
}

export function insertTouches(shard: Connection, slot: number, messages: Message[]): void {
  for (const message of messages) {
    for (const touch of touchesOf(message)) {
      shard.run('INSERT INTO touches VALUES (?, ?, ?, ?, ?)', [
        nameKey(touch.path),
        slot,
        touch.time,
        copyMark(message),
        JSON.stringify(touch),
      ]);
    }
  }
}

export interface TouchFilter {
  /** Files with the same name as this path. */
  namedLike?: string;
  /** At least the paths with this text in them. */
  mentioning?: string;
  since?: number;
  sessions?: (session: Session) => boolean;
}

type TouchRows = [slot: number, copyMark: number, touch: Touch][];

const lastRead = new WeakMap<object, { key: string; rows: TouchRows }>();

/** All the touches of a project are dear to decode, and are asked for again. A shard never changes. */
function remembered(shard: object, key: string, read: () => TouchRows): TouchRows {
  const known = lastRead.get(shard);
  const rows = known?.key === key ? known.rows : read();
  lastRead.set(shard, { key, rows });
  return rows;
}

/** Oldest first, with fork copies left out. */
export function readTouches(view: IndexView, { namedLike, mentioning, since, sessions }: TouchFilter): SessionTouch[] {
  const conditions = Object.entries({
    'name = ?': namedLike && nameKey(namedLike),
    // LIKE ignores case only in ASCII, and JSON escapes some characters, so the rest become wildcards.
    'json LIKE ?': mentioning && `%${mentioning.replace(/[^\w .-]+/g, '%')}%`,
    'time >= ?': since,
  }).filter((condition): condition is [string, string | number] => Boolean(condition[1]));

  const touches: SessionTouch[] = [];
  for (const slice of view.slices) {
    const mask = slice.mask(sessions);
    if (!mask) continue;
    const read = (): TouchRows =>
      slice.shard.json<TouchRows>(
        `SELECT '[' || coalesce(group_concat(printf('[%d,%lld,%s]', slot, copy_mark, json)), '') || ']' FROM touches
       WHERE ${["substr(?, slot + 1, 1) = '1'", ...conditions.map(([sql]) => sql)].join(' AND ')}`,
        [mask, ...conditions.map(([, value]) => value)],
      );
    const rows = namedLike || mentioning ? read() : remembered(slice.shard, `${mask} ${since}`, read);
    for (const [slot, mark, touch] of rows) {
      const session = slice.sessions[slot] as Session;
      if (!view.isDuplicate(mark, session)) touches.push(Object.assign(touch, { session }));
    }
  }
  return touches.sort((a, b) => a.time - b.time);
}
