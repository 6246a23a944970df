// Like the words index, this one holds no text.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Session } from '../../opencode/model';
import { loadEngine } from '../../sqlite/connection';
import { copyMark } from '../fork-copies';
import { gistOf } from '../meaning/gist';
import { packed } from '../packed-numbers';
import { Shard } from '../shard';
import type { IndexDefinition } from './definition';

export interface MeaningSupplies {
  modelPath: string;
  /** Saved shards that may hold some of the same texts. */
  earlierFiles: string[];
}

/** Undefined for the indexes that need none. */
export type Supplier = (sessions: Session[]) => MeaningSupplies | undefined;

/** By the hash of their text. A file that has gone or is damaged only costs the time to embed again. */
async function vectorsIn(files: string[]): Promise<Map<string, Uint8Array>> {
  const reads = files.map(async (file) => {
    const shard = new Shard(await loadEngine(), file);
    try {
      return shard.rows<[string, Uint8Array]>('SELECT hash, vector FROM passages');
    } finally {
      shard.close();
    }
  });
  return new Map((await Promise.allSettled(reads)).flatMap((read) => (read.status === 'fulfilled' ? read.value : [])));
}

export const meaningIndex: IndexDefinition = {
  depth: 'content',
  // With the columns of the words index that filters test, so that the same conditions serve both.
  schema: `
    CREATE TABLE passages (
      id INTEGER PRIMARY KEY, slot INTEGER, kind TEXT, time INTEGER, copy_mark INTEGER, message_id TEXT, part INTEGER,
      model TEXT, agent TEXT, hash TEXT, vector BLOB, tool TEXT, failed INTEGER)`,

  start(shard, supplies) {
    const { modelPath, earlierFiles } = supplies as MeaningSupplies;
    const earlier = vectorsIn(earlierFiles);
    const embed = async (text: string): Promise<Uint8Array> => {
      const { Embedder } = await import('../meaning/embedder');
      return packed((await (await Embedder.in(modelPath)).embed(text)).values);
    };
    return {
      async add(slot, session, messages) {
        for (const { kind, text, place } of gistOf(session, messages)) {
          const { message, part = null, answeredBy } = place ?? {};
          const { provider = '', model = '', agent = '' } = answeredBy ?? {};
          const hash = createHash('sha1').update(text).digest('base64');
          const vector = (await earlier).get(hash) ?? (await embed(text));
          shard.run('INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, 0)', [
            ...[slot, kind, message?.createdAt ?? session.updatedAt, message ? copyMark(message) : 0],
            ...[message?.id ?? null, part, `${provider}/${model}`.toLowerCase(), agent.toLowerCase(), hash, vector],
          ]);
        }
        // Otherwise a build that is under way would go on, and save its shard afterwards.
        if (!existsSync(modelPath)) throw new Error('Search by meaning was turned off.');
      },
    };
  },
};
