import type { Connection } from '../../sqlite/connection';
import { instant } from '../json-values';
import type { Message, StoredSession } from '../model';
import type { Entry } from './entry';
import { boundedData, decodeRow } from './rows';
import { readV1Message, withV1Parts } from './v1-message';

/** Larger rows are nearly always prompts, which carry their turn's diffs. */
const SMALL_ROW_BYTES = 2048;

export function listV1Entries(connection: Connection, copy: StoredSession): Entry[] {
  const rows = connection.rows<[string, number, string | null]>(
    `SELECT id, time_created, ${boundedData(SMALL_ROW_BYTES)} FROM message WHERE session_id = ? ORDER BY time_created, id`,
    [copy.id],
  );
  const loadRow = (id: string): string | null =>
    connection.column<string | null>(`SELECT ${boundedData()} FROM message WHERE id = ?`, [id])[0] ?? null;

  // Backwards, because a reply names its prompt: that tells a large row's role, which is all that is needed of it.
  const prompts = new Set<unknown>();
  const entries = rows.reverse().map(([id, createdAt, json]) => {
    const data = json === null && prompts.has(id) ? { role: 'user' } : decodeRow(json ?? loadRow(id));
    if (typeof data !== 'string') prompts.add(data.parentID);
    const head = readV1Message(id, instant(createdAt) ?? copy.updatedAt, data, copy);
    if (prompts.has(id) && head.role === 'system') head.role = 'user';
    return { head, copy };
  });
  return entries.reverse();
}

export function loadV1Message(connection: Connection, { head, copy }: Entry): Message {
  const rows = connection.rows<[string, string | null]>(
    `SELECT id, ${boundedData()} FROM part WHERE message_id = ? ORDER BY id`,
    [head.id],
  );
  return withV1Parts(
    head,
    rows.map(([id, json]) => [id, decodeRow(json)]),
    copy,
  );
}
