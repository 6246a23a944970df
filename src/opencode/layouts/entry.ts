import type { Message, StoredSession } from '../model';

/** `usage` leaves out content, which is most of the bytes. */
export type Depth = 'usage' | 'content';

/** A message's place in its session: cheap to list, and enough to load the rest. */
export interface Entry {
  /** At least the id, role and time. For the 1.x format, all but the parts. */
  head: Message;
  copy: StoredSession;
  /** The row's type, for the 2.x format. */
  v2Type?: string;
}
