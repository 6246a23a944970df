// The words index holds no text: a hit is checked, and its snippet cut, from the source.
import { type PassageKind, passagesOf } from '../../opencode/content';
import type { Message } from '../../opencode/model';
import { touchesOf } from '../../opencode/touches';
import { distinct } from '../../shared/collections';
import { copyMark } from '../fork-copies';
import type { IndexDefinition } from './definition';
import { Tokenizer } from './tokenizer';

/** One full-text table each, in order of rank. */
export const TIERS = {
  prompts: ['prompt'],
  replies: ['reply', 'reasoning', 'error'],
  tools: ['tool', 'injected'],
} as const;
export type Tier = keyof typeof TIERS;

/** A passage's id starts with its session's slot, so that sessions can be filtered without a join. */
export const PASSAGES_PER_SLOT = 2 ** 24;

/** The vocabulary files words by their length, up to this one. */
export const LONG_WORD = 24;

const TIER_OF = new Map(
  Object.entries(TIERS).flatMap(([tier, kinds]) => kinds.map((kind): [PassageKind, string] => [kind, tier])),
);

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

/** Every distinct word once more, between spaces, because FTS4 is far too slow at going through its own. */
const VOCABULARY = `
  CREATE TABLE vocabulary (initial TEXT, length INTEGER, words BLOB);
  INSERT INTO vocabulary
    SELECT substr(term, 1, 1) AS initial, min(length(term), ${LONG_WORD}) AS size,
      CAST(' ' || group_concat(term, ' ') || ' ' AS BLOB)
    FROM (${Object.keys(TIERS)
      .map((tier) => `SELECT term FROM ${tier}_vocabulary WHERE col = '*'`)
      .join(' UNION ')})
    GROUP BY initial, size;
  CREATE INDEX vocabulary_by_initial ON vocabulary (initial, length);`;

export const wordsIndex: IndexDefinition = {
  depth: 'content',
  isDivisible: true,
  schema: `
    CREATE TABLE passages (
      id INTEGER PRIMARY KEY, tier TEXT, kind TEXT, length INTEGER, time INTEGER, copy_mark INTEGER,
      message_id TEXT, part INTEGER, tool TEXT, failed INTEGER, model TEXT, agent TEXT);
    CREATE INDEX failures ON passages (tier) WHERE failed;
    CREATE TABLE files (slot INTEGER, path TEXT);
    ${Object.keys(TIERS)
      .map(
        (tier) => `CREATE VIRTUAL TABLE ${tier} USING fts4(tokens, content="", matchinfo=fts3);
                   CREATE VIRTUAL TABLE ${tier}_vocabulary USING fts4aux(${tier});`,
      )
      .join('')}`,
  finish:
    Object.keys(TIERS)
      .map((tier) => `INSERT INTO ${tier} (${tier}) VALUES ('optimize');`)
      .join('') +
    VOCABULARY +
    'CREATE TABLE sizes AS SELECT tier, count(*) AS passages, sum(length) AS length FROM passages GROUP BY tier; VACUUM',

  start(shard) {
    const tokenizer = new Tokenizer();
    return (slot, _session, messages) => {
      let id = slot * PASSAGES_PER_SLOT;
      const answeredBy = responders(messages);
      messages.forEach((message, index) => {
        const { provider = '', model = '', agent = '' } = answeredBy[index] ?? {};
        for (const { kind, text, part, call } of passagesOf(message)) {
          const tier = TIER_OF.get(kind) as Tier;
          const tokens = tokenizer.tokens(text);
          const failed = Number(kind === 'error' || call?.status === 'failed');
          shard.run(`INSERT INTO ${tier} (docid, tokens) VALUES (?, ?)`, [++id, tokens]);
          shard.run('INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', [
            ...[id, tier, kind, tokens.length, message.createdAt, copyMark(message), message.id, part],
            ...[call?.tool.toLowerCase() ?? null, failed, `${provider}/${model}`.toLowerCase(), agent.toLowerCase()],
          ]);
        }
      });
      for (const path of distinct(messages.flatMap(touchesOf).map((touch) => fileKey(touch.path)))) {
        shard.run('INSERT INTO files VALUES (?, ?)', [slot, path]);
      }
    };
  },
};
