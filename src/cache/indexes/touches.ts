// The part of the activity index that says which sessions touched which files.
import type { Message, Session } from '../../opencode/model';
import { type Touch, touchesOf } from '../../opencode/touches';
import { fileName } from '../../shared/paths';
import type { Connection } from '../../sqlite/connection';
import { copyMark } from '../fork-copies';
import type { IndexView } from '../index-view';

export interface SessionTouch extends Touch {
  session: Session;
}

export const TOUCHES_SCHEMA = `
  CREATE TABLE touches (name TEXT, slot INTEGER, time INTEGER, copy_mark INTEGER, json TEXT);
  CREATE INDEX touches_by_name ON touches (name)`;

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
