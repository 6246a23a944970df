import type { Depth } from '../../opencode/layouts/entry';
import type { Message, Session } from '../../opencode/model';
import type { Connection } from '../../sqlite/connection';
import type { MeaningSupplies } from './meaning';

export interface IndexDefinition {
  depth: Depth;
  /** A session may be spread over several shards, each with some of its messages. */
  isDivisible?: boolean;
  schema: string;
  start(shard: Connection, supplies?: MeaningSupplies): ShardWriter;
}

export interface ShardWriter {
  /** A session's `slot` is its number within the shard. */
  add(slot: number, session: Session, messages: Message[]): void | Promise<void>;
  /** Called once every session is in. */
  finish?(): void;
}
