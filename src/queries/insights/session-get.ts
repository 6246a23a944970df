import * as z from 'zod';
import { sumOf } from '../../shared/collections';
import { defineQuery } from '../query';
import { sessionSummary, summarize } from '../transcript/summary';
import { splitIntoTurns } from '../transcript/turns';
import { pagedSession, pageOf, readSession, totalField } from './reading';
import { shortenTurn } from './shortening';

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
    const read = await readSession(context, sessionId);
    const { session, duration, models, cost, tokens, unfinished } = await summarize(
      context,
      read.session,
      read.messages,
    );
    const turns = splitIntoTurns(read.messages.filter(({ undone }) => !undone));
    const linesAt = (level: number): string[] => turns.flatMap((turn) => shortenTurn(turn, level));
    const sizeOf = (lines: string[]): number => sumOf(lines, ({ length }) => length);
    const lines = linesAt(aggressiveness);
    return {
      ...{ session, duration, models, cost, tokens, unfinished },
      conversation: pageOf(lines, page),
      total: lines.length,
      size: { before: sizeOf(linesAt(0)), after: sizeOf(lines) },
    };
  },
});
