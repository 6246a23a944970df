// The words index holds no text: a hit is checked, and its snippet cut, from the source.
import { type PassageKind, passagesOf } from '../../opencode/content';
import type { Message } from '../../opencode/model';
import { distinct } from '../../shared/collections';
import { piecesOf, runsOf, wordsOfRun } from '../../shared/words';
import { copyMark } from '../fork-copies';
import type { IndexDefinition } from './definition';
import { touchesOf } from './touches';

/** One full-text table each, in order of rank. */
export const TIERS = {
  prompts: ['prompt'],
  replies: ['reply', 'reasoning', 'error'],
  tools: ['tool', 'injected'],
} as const;
export type Tier = keyof typeof TIERS;

/** A passage's id starts with its session's slot, so that sessions can be filtered without a join. */
export const PASSAGES_PER_SLOT = 2 ** 24;

/** Marks a word written as a command's flag, so that `rm -rf` can be told from `rm` without `rf`. */
export const FLAG_MARK = '\u2010';
const FLAG = /(?<= -)[A-Za-z][A-Za-z0-9]*/g;

const TIER_OF = new Map(
  Object.entries(TIERS).flatMap(([tier, kinds]) => kinds.map((kind): [PassageKind, string] => [kind, tier])),
);

interface Run {
  words: string;
  pieces: string;
  lastPassage: number;
}

/** Turns passages into the space-separated tokens that FTS4's simple tokenizer takes as they are. */
class Tokenizer {
  readonly #runs = new Map<string, Run>();
  #passage = 0;

  /** Tool text is five times the rest, so it keeps only its distinct words, and no order. */
  tokens(text: string, keepOrder: boolean): [tokens: string, length: number] {
    const words: string[] = [];
    const extras = (text.match(FLAG) ?? []).map((flag) => FLAG_MARK + flag.toLowerCase());
    this.#passage++;
    for (const written of runsOf(text)) {
      const run = this.#runs.get(written) ?? this.#learn(written);
      if (!keepOrder && run.lastPassage === this.#passage) continue;
      run.lastPassage = this.#passage;
      words.push(run.words);
      if (run.pieces) extras.push(run.pieces);
    }
    // The extras come last and apart, where they cannot take part in a phrase.
    return [`${words.join(' ')} ${FLAG_MARK} ${extras.join(' ')}`, words.length];
  }

  #learn(written: string): Run {
    const join = (words: { text: string }[]): string => words.map(({ text }) => text).join(' ');
    const run = { words: join(wordsOfRun(written)), pieces: join(piecesOf(written)), lastPassage: 0 };
    // A copy, because a slice would keep its whole passage in memory.
    this.#runs.set(written.length < 13 ? written : structuredClone(written), run);
    return run;
  }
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
  schema: `
    CREATE TABLE passages (
      id INTEGER PRIMARY KEY, tier TEXT, kind TEXT, length INTEGER, time INTEGER, copy_mark INTEGER,
      message_id TEXT, part INTEGER, tool TEXT, failed INTEGER, model TEXT, agent TEXT);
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
          const [tokens, length] = tokenizer.tokens(text, tier !== 'tools');
          const failed = Number(kind === 'error' || call?.status === 'failed');
          shard.run(`INSERT INTO ${tier} (docid, tokens) VALUES (?, ?)`, [++id, tokens]);
          shard.run('INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', [
            ...[id, tier, kind, length, message.createdAt, copyMark(message), message.id, part],
            ...[call?.tool.toLowerCase() ?? null, failed, `${provider}/${model}`.toLowerCase(), agent.toLowerCase()],
          ]);
        }
      });
      for (const path of distinct(messages.flatMap(touchesOf).map((touch) => touch.path.toLowerCase()))) {
        shard.run('INSERT INTO files VALUES (?, ?)', [slot, path]);
      }
    };
  },
};
