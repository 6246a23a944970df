import type { Depth } from '../../opencode/layouts/entry';
import type { Message, Session } from '../../opencode/model';
import type { Connection } from '../../sqlite/connection';
import type { MeaningSupplies } from './meaning';

export interface IndexDefinition {
  depth: Depth;
  /** A session may be spread over several shards, each with some of its messages. */
  isDivisible?: boolean;
  schema: string;
  /** Returns the function that adds one session. A session's `slot` is its number within the shard. */
  start(
    shard: Connection,
    supplies?: MeaningSupplies,
  ): (slot: number, session: Session, messages: Message[]) => void | Promise<void>;
  /** SQL to run once every session is in. */
  finish?: string;
}
