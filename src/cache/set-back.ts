// A shard is filed under the markers of a listing, which is sound only while sessions move forward. Restoring a backup
// or swapping the database during a build would file the new content under the old markers.
import type { Listing } from '../opencode/listing';
import type { Session } from '../opencode/model';

/** Asking again, with a new listing, gives the right answer. */
export class SetBackError extends Error {
  constructor() {
    super('Sessions were removed or replaced while they were being indexed. Try again.');
  }
}

/** Whether a place that held the session has lost it since, or holds an older version. */
export function isSetBack({ id, copies }: Session, now: Listing): boolean {
  return copies.some(({ source, layout, updatedAt, sequence = 0 }) => {
    const current = now.byId.get(id)?.copies.find((copy) => copy.source === source && copy.layout === layout);
    return !current || current.updatedAt < updatedAt || (current.sequence ?? 0) < sequence;
  });
}
