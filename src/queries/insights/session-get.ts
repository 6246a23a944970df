import * as z from 'zod';
import type { Message } from '../../opencode/model';
import { entryOf, sumOf } from '../../shared/collections';
import { defineQuery } from '../query';
import { sessionSummary } from '../transcript/summary';
import { splitIntoTurns } from '../transcript/turns';
import { pagedSession, pageOf, readSummary, totalField } from './reading';
import { shortenTurn } from './shortening';

const fullSizes = new WeakMap<Message[], number>();
const sizeOf = (lines: string[]): number => sumOf(lines, ({ length }) => length);

function conversationOf(messages: Message[], aggressiveness: number): string[] {
  return splitIntoTurns(messages.filter(({ undone }) => !undone)).flatMap((turn) => shortenTurn(turn, aggressiveness));
}

export const sessionGet = defineQuery({
  description: "A session's header and its conversation, shortened, with tool calls summarised",
  argument: 'sessionId',
  examples: ['ses_…', 'ses_… --aggressiveness 0.7'],
  input: pagedSession.extend({
    aggressiveness: z
      .number()
      .min(0)
      .max(1)
      .default(0.3)
      .describe('0.1 keeps most detail; 0.7 keeps prompts, decisions, edits, errors and outcome'),
  }),
  output: sessionSummary.output
    .pick({ session: true, duration: true, models: true, cost: true, tokens: true, unfinished: true })
    .extend({
      conversation: z.array(z.string()).describe('Without undone turns'),
      total: totalField,
      size: z.object({ before: z.number(), after: z.number() }).describe('Characters in the whole conversation'),
    }),

  async run({ sessionId, aggressiveness, ...page }, context) {
    const { summary, messages } = await readSummary(context, sessionId);
    const { session, duration, models, cost, tokens, unfinished } = summary;
    const lines = conversationOf(messages, aggressiveness);
    const before = entryOf(fullSizes, messages, () => sizeOf(conversationOf(messages, 0)));
    return {
      ...{ session, duration, models, cost, tokens, unfinished },
      conversation: pageOf(lines, page),
      total: lines.length,
      size: { before, after: sizeOf(lines) },
    };
  },
});
