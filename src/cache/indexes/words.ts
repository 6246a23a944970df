// The words index holds no text: a hit is checked, and its snippet cut, from the source.
import { type PassageKind, passagesOf } from '../../opencode/content';
import type { Message } from '../../opencode/model';
import { touchesOf } from '../../opencode/touches';
import { distinct } from '../../shared/collections';
import { copyMark } from '../fork-copies';
import { POSTINGS_SCHEMA } from '../words/format';
import { PostingsWriter } from '../words/postings-writer';
import { Tokenizer } from '../words/tokenizer';
import type { IndexDefinition } from './definition';

/** Indexed apart, in order of rank. */
export const TIERS = {
  prompts: ['prompt'],
  replies: ['reply', 'reasoning', 'error'],
  tools: ['tool', 'injected'],
} as const;
export type Tier = keyof typeof TIERS;
export const TIER_NAMES = Object.keys(TIERS) as Tier[];

const TIER_OF = new Map(TIER_NAMES.flatMap((tier) => TIERS[tier].map((kind): [PassageKind, Tier] => [kind, tier])));

/** How a path is spelled in the `files` table. macOS may store an accent apart from its letter. */
export function fileKey(path: string): string {
  return path.normalize().toLowerCase().replaceAll('\\', '/');
}

/** A prompt is filed under the model and agent that answered it. */
function responders(messages: Message[]): (Message | undefined)[] {
  let next: Message | undefined;
  return messages
    .toReversed()
    .map((message) => (next = message.model ? message : next))
    .reverse();
}

export const wordsIndex: IndexDefinition = {
  depth: 'content',
  isDivisible: true,
  schema: `
    CREATE TABLE passages (
      tier TEXT, number INTEGER, slot INTEGER, kind TEXT, time INTEGER, copy_mark INTEGER,
      message_id TEXT, part INTEGER, tool TEXT, failed INTEGER, model TEXT, agent TEXT,
      PRIMARY KEY (tier, number)) WITHOUT ROWID;
    CREATE TABLE files (slot INTEGER, path TEXT); ${POSTINGS_SCHEMA}`,

  start(shard) {
    const tokenizer = new Tokenizer();
    const writers = new Map(TIER_NAMES.map((tier) => [tier, new PostingsWriter(tokenizer)]));
    return {
      add(slot, _session, messages) {
        const answeredBy = responders(messages);
        messages.forEach((message, index) => {
          const { provider = '', model = '', agent = '' } = answeredBy[index] ?? {};
          for (const { kind, text, part, call } of passagesOf(message)) {
            const tier = TIER_OF.get(kind) as Tier;
            const number = (writers.get(tier) as PostingsWriter).add(text);
            const failed = Number(kind === 'error' || call?.status === 'failed');
            shard.run('INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', [
              ...[tier, number, slot, kind, message.createdAt, copyMark(message), message.id, part],
              ...[call?.tool.toLowerCase() ?? null, failed, `${provider}/${model}`.toLowerCase(), agent.toLowerCase()],
            ]);
          }
        });
        for (const path of distinct(messages.flatMap(touchesOf).map((touch) => fileKey(touch.path)))) {
          shard.run('INSERT INTO files VALUES (?, ?)', [slot, path]);
        }
      },
      finish: () => writers.forEach((writer, tier) => writer.write(shard, tier)),
    };
  },
};
