// The order and folders of a 2.x session's messages, whether from its tables or an export.
import { normalizePath } from '../../shared/paths';
import { type Fields, fields, text } from '../json-values';
import type { Message, StoredSession } from '../model';
import { checkoutOf } from './checkouts';
import type { Entry } from './entry';
import { v2RoleOf } from './v2-message';

interface V2Row {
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
  let wentIdle = false;
  // Backwards, because the session's row holds only its latest folder.
  for (let index = rows.length - 1; index >= 0; index--) {
    const { id, type, createdAt, data } = rows[index] as V2Row;
    const previous = rows[index - 1];
    wentIdle ||= type === 'idle';
    if (type === 'idle' && (data.outcome === 'succeeded' || (previous && hasError(previous.id)))) continue;
    const head: Message = { id, role: v2RoleOf(type), createdAt, parts: [], directory, root };
    if (wentIdle && head.role !== 'system') [head.endsTurn, wentIdle] = [true, false];
    entries.push({ head, copy, v2Type: type });

    const { location, subpath } = fields(data.previous);
    const earlier = type === 'location-switched' && text(fields(location).directory);
    if (earlier) {
      directory = normalizePath(earlier);
      root = copy.root && checkoutOf(directory, subpath ?? '', undefined);
    }
  }
  return entries.reverse();
}
