import type { Connection } from '../../sqlite/connection';
import { type Fields, fields, instant, parseJson } from '../json-values';
import type { Message, StoredSession } from '../model';
import type { Depth, Entry } from './entry';
import { boundedData, decodeRow } from './rows';
import { hasTable } from './schema';
import { v2Entries } from './v2-entries';
import { withV2Content, withV2Details } from './v2-message';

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
