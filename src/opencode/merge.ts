// A session can be stored in several layouts and files, whose copies then diverge.
import { dirname } from 'node:path';
import { entryOf, groupBy } from '../shared/collections';
import type { Entry } from './layouts/entry';
import type { Layout, Session, StoredSession } from './model';

const AGE: Record<Layout, number> = { '2.x': 0, '1.x': 1, json: 2 };

/** A source hands out the same copy while its row is unchanged, and then the session is the same too. */
const alone = new WeakMap<StoredSession, Session>();

/** Newest first. */
export function mergeSessions(stored: StoredSession[]): Session[] {
  const byId = groupBy(stored, ({ id }) => id);
  for (const copies of byId.values()) copies.sort((a, b) => AGE[a.layout] - AGE[b.layout] || b.updatedAt - a.updatedAt);

  const imports = findImports([...byId.values()]);
  return [...byId.values()]
    .map((copies) => {
      const importedAt = imports.size > 0 ? imports.get(storeOf(copies[0] as StoredSession)) : undefined;
      const isAlone = copies.length === 1 && importedAt === undefined;
      return isAlone
        ? entryOf(alone, copies[0] as StoredSession, () => sessionOf(copies))
        : sessionOf(copies, importedAt);
    })
    .sort((a, b) => b.updatedAt - a.updatedAt || (a.id < b.id ? -1 : 1));
}

function sessionOf(copies: StoredSession[], importedAt?: number): Session {
  const newest = copies.reduce((best, copy) => (copy.updatedAt > best.updatedAt ? copy : best));
  // 2.x's import drops a staged revert, though the files stay restored. It holds until the session moves on.
  const revertedFrom = copies.find((copy) => copy.revertedFrom && copy.updatedAt === newest.updatedAt)?.revertedFrom;
  const probablyDeleted = importedAt !== undefined && newest.updatedAt < importedAt;
  return Object.assign({}, newest, { revertedFrom, copies, probablyDeleted }); // several times faster than a spread
}

function storeOf({ source, layout }: StoredSession): string {
  return layout + source;
}

/** When each older store was copied into a newer one beside it, as shown by a session that both hold. */
function findImports(sessions: StoredSession[][]): Map<string, number> {
  const imports = new Map<string, number>();
  for (const copies of sessions.filter(({ length }) => length > 1)) {
    for (const older of copies) {
      const importer = copies.find(({ layout, source }) =>
        older.layout === 'json'
          ? layout === '1.x' && dirname(source) === dirname(older.source)
          : layout === '2.x' && source === older.source,
      );
      if (importer !== older && importer?.importedAt) imports.set(storeOf(older), importer.importedAt);
    }
  }
  return imports;
}

/** The union by message id, in the first list's order, with what only the others hold placed by time. */
export function mergeEntries([newest = [], ...others]: Entry[][]): Entry[] {
  let merged = newest;
  for (const other of others) {
    const known = new Map(merged.map((entry) => [entry.head.id, entry]));
    const extras: Entry[] = [];
    for (const entry of other) {
      const twin = known.get(entry.head.id);
      if (!twin) extras.push({ ...entry, head: { ...entry.head, onlyIn: entry.copy.layout } });
      // 2.x's import drops the total that tells whether `output` includes reasoning.
      else if (twin.v2Type !== undefined && entry.head.completedAt) twin.head.usage ??= entry.head.usage;
    }
    merged = interleave(merged, extras);
  }
  return merged;
}

function interleave(entries: Entry[], extras: Entry[]): Entry[] {
  const merged: Entry[] = [];
  let next = 0;
  for (const entry of entries) {
    for (let extra; (extra = extras[next]) && extra.head.createdAt < entry.head.createdAt; next++) merged.push(extra);
    merged.push(entry);
  }
  return merged.concat(extras.slice(next));
}
