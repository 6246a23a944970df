import type { Connection } from '../../sqlite/connection';
import { normalizePath } from '../../shared/paths';
import { type Fields, fields, instant, parseJson, text } from '../json-values';
import type { Message, StoredSession } from '../model';
import { checkoutOf } from './checkouts';
import type { Depth, Entry } from './entry';
import { boundedData, decodeRow } from './rows';
import { hasTable } from './schema';
import { v2RoleOf, withV2Content, withV2Details } from './v2-message';

export interface V2Row {
  id: string;
  type: string;
  createdAt: number;
  /** Needed only for `idle` and `location-switched`. */
  data: Fields;
}

/** `hasError` tells whether a message already shows the error that ended its turn. */
export function v2Entries(rows: V2Row[], copy: StoredSession, hasError: (id: string) => boolean): Entry[] {
  const entries: Entry[] = [];
  let { directory, root } = copy;
  // Backwards, because the session's row holds only its latest folder.
  for (let index = rows.length - 1; index >= 0; index--) {
    const { id, type, createdAt, data } = rows[index] as V2Row;
    const previous = rows[index - 1];
    if (type === 'idle' && (data.outcome === 'succeeded' || (previous && hasError(previous.id)))) continue;
    entries.push({ head: { id, role: v2RoleOf(type), createdAt, parts: [], directory, root }, copy, v2Type: type });

    const { location, subpath } = fields(data.previous);
    const earlier = type === 'location-switched' && text(fields(location).directory);
    if (earlier) {
      directory = normalizePath(earlier);
      root = copy.root && checkoutOf(directory, subpath ?? '', undefined);
    }
  }
  return entries.reverse();
}

export function listV2Entries(connection: Connection, copy: StoredSession): Entry[] {
  const rows = connection
    .rows<[string, string, number, string | null]>(
      `SELECT id, type, time_created, iif(type IN ('idle', 'location-switched'), ${boundedData()}, NULL)
       FROM session_message WHERE session_id = ? ORDER BY ${copy.layout === '2.x' ? 'seq' : 'time_created, id'}`,
      [copy.id],
    )
    .map(([id, type, createdAt, json]) => ({
      id,
      type,
      createdAt: instant(createdAt) ?? copy.updatedAt,
      data: fields(parseJson(json)),
    }));
  return v2Entries(rows, copy, (id) => Boolean(fields(readRow(connection, id)).error));
}

function readRow(connection: Connection, id: string): Fields | string {
  const [json] = connection.column<string | null>(`SELECT ${boundedData()} FROM session_message WHERE id = ?`, [id]);
  return json === undefined ? {} : decodeRow(json); // deleted since it was listed
}

export function loadV2Message(connection: Connection, { head, copy }: Entry, type: string, depth: Depth): Message {
  const data = readRow(connection, head.id);
  if (depth === 'usage') return withV2Details(head, type, data, copy);
  const partRows =
    type === 'assistant' && hasTable(connection, 'session_part')
      ? connection.column<string | null>(
          `SELECT ${boundedData()} FROM session_part WHERE message_id = ? ORDER BY ordinal`,
          [head.id],
        )
      : [];
  return withV2Content(head, type, data, partRows.map(decodeRow), copy);
}
