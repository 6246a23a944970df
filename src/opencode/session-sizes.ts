// How many bytes each session's messages take. No content is loaded, and the event table is never opened.
import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sumOf } from '../shared/collections';
import type { Connection } from '../sqlite/connection';
import { LiveDatabase } from '../sqlite/live-database';
import { filesUnder } from './files-on-disk';
import { hasTable } from './layouts/schema';
import { isExportFile, isLegacyStorage } from './locations';

const CONTENT_TABLES = ['message', 'part', 'session_message', 'session_part'];

function bytesInTables(connection: Connection, sessionId: string): number {
  return sumOf(
    CONTENT_TABLES.filter((table) => hasTable(connection, table)),
    (table) =>
      connection.column<number>(`SELECT total(octet_length(data)) FROM ${table} WHERE session_id = ?`, [
        sessionId,
      ])[0] ?? 0,
  );
}

async function bytesInFiles(storage: string, sessionId: string): Promise<number> {
  let bytes = 0;
  const add = async (folder: string, then?: (file: string) => Promise<void>): Promise<void> => {
    const fail = (_: string, error: unknown): never => {
      throw error;
    };
    for await (const file of existsSync(folder) ? filesUnder(folder, fail) : []) {
      bytes += statSync(file).size;
      await then?.(file);
    }
  };
  await add(join(storage, 'message', sessionId), (message) => add(join(storage, 'part', basename(message, '.json'))));
  return bytes;
}

/** Returns a function that measures some of a source's sessions, in the order given. */
export function sessionSizer(source: string): (sessionIds: string[]) => Promise<number[]> {
  if (isExportFile(source)) return () => Promise.resolve([statSync(source).size]);
  if (isLegacyStorage(source)) return (ids) => Promise.all(ids.map((id) => bytesInFiles(source, id)));
  const database = new LiveDatabase(source);
  return (ids) => database.readEach(ids, bytesInTables);
}

/** Pages that deleted rows left behind, which only VACUUM gives back. */
export function freeBytesIn(database: string): Promise<number> {
  return new LiveDatabase(database).read(
    (connection) =>
      connection.column<number>('SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size')[0] ??
      0,
  );
}

/** What the folders beside a database are for. */
export const SIDE_FOLDERS = new Map([
  ['snapshot', 'Snapshots'],
  ['tool-output', 'Tool output'],
  ['shell', 'Command output'],
  ['log', 'Logs'],
  ['storage', 'JSON storage'],
  ['worktree', 'Worktrees'],
  ['bin', 'Downloaded programs'],
]);
