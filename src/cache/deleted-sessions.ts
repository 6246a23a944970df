// Deleted text must leave the disk, but a session whose source is only unreadable is not deleted.
import { sep } from 'node:path';
import type { Listing } from '../opencode/listing';
import type { SessionRecord } from './shard';

export function isOnFailedSource({ sources }: SessionRecord, listing: Listing): boolean {
  return listing.failedSources.some(({ path }) =>
    sources.some((source) => source === path || source.startsWith(path + sep)),
  );
}

export function isDeleted(record: SessionRecord, listing: Listing): boolean {
  return !listing.byId.has(record.id) && !isOnFailedSource(record, listing);
}
