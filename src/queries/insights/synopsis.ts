import * as z from 'zod';
import { callsOf, isPrompt } from '../../opencode/content';
import { groupBy } from '../../shared/collections';
import { defineQuery } from '../query';
import { sessionSummary } from '../transcript/summary';
import { oneSession, readSummary } from './reading';

export const sessionSynopsis = defineQuery({
  description: 'A session in figures: duration, cost, calls per tool, files and error count',
  argument: 'sessionId',
  examples: ['ses_…'],
  input: oneSession,
  output: sessionSummary.output
    .pick({ session: true, duration: true, models: true, cost: true, tokens: true, edited: true, changed: true })
    .extend({
      prompts: z.number(),
      tools: z.array(z.object({ tool: z.string(), calls: z.number(), failed: z.number() })),
      errors: z.number().describe('Failed calls and provider errors'),
      unfinished: z.boolean(),
    }),

  async run({ sessionId }, context) {
    const { summary, messages } = await readSummary(context, sessionId);
    const { session, duration, models, cost, tokens, edited, changed, failures, unfinished } = summary;
    const own = messages.filter(({ inherited }) => !inherited);
    const tools = [...groupBy(own.flatMap(callsOf), ({ tool }) => tool)]
      .map(([tool, calls]) => ({
        tool,
        calls: calls.length,
        failed: calls.filter(({ status }) => status === 'failed').length,
      }))
      .sort((a, b) => b.calls - a.calls);
    const prompts = own.filter(isPrompt).length;
    const errors = failures.length;
    return { session, duration, models, cost, tokens, prompts, tools, edited, changed, errors, unfinished };
  },
});
