import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { skippedRowsOf } from '../opencode/content';
import { describeError } from '../opencode/errors';
import type { Session } from '../opencode/model';
import type { Reader, ReadSession } from '../opencode/reader';
import { Connection, loadEngine } from '../sqlite/connection';
import { SEALED_PAGE_BYTES, sealed } from '../sqlite/sealed-file';
import { fingerprintsOf } from './fork-copies';
import { activityIndex } from './indexes/activity';
import type { IndexDefinition } from './indexes/definition';
import { meaningIndex, type MeaningSupplies } from './indexes/meaning';
import { usageIndex } from './indexes/usage';
import { wordsIndex } from './indexes/words';
import { packed } from './packed-numbers';
import type { SessionRecord } from './shard';

const INDEXES = { usage: usageIndex, activity: activityIndex, words: wordsIndex, meaning: meaningIndex };

export type IndexName = keyof typeof INDEXES;
export const INDEX_NAMES = Object.keys(INDEXES) as IndexName[];

export interface ShardJob {
  index: IndexName;
  sessions: Session[];
  /** Read before the sessions' content, so that a write in between leaves the shard stale and never wrongly fresh. */
  markers: string[];
  /** Absent for a shard that stays in memory. */
  file?: string;
  supplies?: MeaningSupplies;
}

/** No `bytes` means that the shard is in its file. */
export interface BuiltShard {
  bytes?: Uint8Array;
  saveFailure?: string;
}

export async function buildShard(job: ShardJob, reader: Reader): Promise<BuiltShard> {
  if (job.file && existsSync(job.file)) return {}; // another process got there first
  const [bytes, isComplete] = await shardBytes(
    job.index,
    reader.each(job.sessions, INDEXES[job.index].depth),
    job.markers,
    job.supplies,
  );
  // What kept a session from being read may pass, so that result is not kept for other processes.
  if (!job.file || !isComplete) return { bytes };
  try {
    await mkdir(dirname(job.file), { recursive: true, mode: 0o700 });
    // What a power cut leaves unwritten fails its seal, so there is no need to wait for the disk.
    await writeFileAtomic(job.file, sealed(bytes), { mode: 0o600, fsync: false });
    return {};
  } catch (error) {
    return { bytes, saveFailure: describeError(error) };
  }
}

export function definitionOf(index: IndexName): IndexDefinition {
  return INDEXES[index];
}

export async function shardBytes(
  index: IndexName,
  sessions: AsyncIterable<ReadSession> | ReadSession[],
  markers: string[],
  supplies: MeaningSupplies | undefined,
): Promise<[bytes: Uint8Array, isComplete: boolean]> {
  const { schema } = INDEXES[index];
  const shard = new Connection(await loadEngine());
  try {
    shard.runScript(`PRAGMA page_size = ${SEALED_PAGE_BYTES}; PRAGMA journal_mode = OFF; PRAGMA cache_size = -2000; BEGIN; ${schema};
      CREATE TABLE records (json TEXT); CREATE TABLE fingerprints (slot INTEGER PRIMARY KEY, originals BLOB, copies BLOB)`);
    const writer = INDEXES[index].start(shard, supplies);
    const records: SessionRecord[] = [];
    for await (const { session, messages, failure } of sessions) {
      const slot = records.length;
      const sources = session.copies.map(({ source }) => source);
      records.push({ id: session.id, marker: markers[slot] ?? '', sources, skipped: skippedRowsOf(messages), failure });
      shard.run('INSERT INTO fingerprints VALUES (?, ?, ?)', [slot, ...fingerprintsOf(messages).map(packed)]);
      await writer.add(slot, session, messages);
    }
    shard.run('INSERT INTO records VALUES (?)', [JSON.stringify(records)]);
    writer.finish?.();
    shard.runScript('COMMIT');
    return [shard.export(), records.every(({ failure }) => !failure)];
  } finally {
    shard.close();
  }
}
