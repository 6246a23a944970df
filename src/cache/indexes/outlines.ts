// The part of the activity index that holds messages without their text, for SQL that counts and sums.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Message, Part, Session } from '../../opencode/model';
import type { Connection } from '../../sqlite/connection';
import type { IndexView } from '../index-view';

export const OUTLINES_SCHEMA = 'CREATE TABLE outlines (slot INTEGER PRIMARY KEY, deflated BLOB)';

/** The fields of a part that an outline keeps whole. */
export const OUTLINED_FIELDS = ['type', 'injected', 'tool', 'kind', 'status', 'exitCode', 'startedAt', 'endedAt'];

function outlineOf(part: Part): object {
  const kept: Record<string, unknown> = {};
  for (const name of OUTLINED_FIELDS) kept[name] = part[name as keyof Part];
  if (part.type !== 'tool') return kept;
  kept.path = part.path;
  kept.edits = part.edits?.map(({ path, action, movedFrom, added, removed }) => ({
    path,
    action,
    movedFrom,
    added,
    removed,
  }));
  return kept;
}

export function insertOutline(shard: Connection, slot: number, messages: Message[]): void {
  const outline = messages.map((message) => ({
    ...message,
    parts: message.parts.map(outlineOf),
    error: undefined,
    snapshot: undefined,
  }));
  shard.run('INSERT INTO outlines VALUES (?, ?)', [slot, deflateRawSync(JSON.stringify(outline), { level: 1 })]);
}

/** A function for each session, which gives its messages with only the outlined fields and the paths of their parts. */
export function readOutlines(view: IndexView): Map<Session, () => Message[]> {
  const decode =
    ([bytes]: [Uint8Array]) =>
    (): Message[] =>
      JSON.parse(inflateRawSync(bytes).toString()) as Message[];
  return new Map(view.perSession('SELECT slot, deflated FROM outlines', decode));
}
