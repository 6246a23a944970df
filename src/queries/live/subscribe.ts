import * as z from 'zod';
import { usageSchema } from '../../opencode/model';
import { tokensOf } from '../../shared/usage';
import { eventSchema, eventsOf } from '../insights/events';
import { defineQuery } from '../query';
import { follow, followInput, followOutput } from './follow';

export const subscribeSession = defineQuery({
  description: "A live session's events until its turn ends. An idle session is followed into its next turn",
  argument: 'sessionId',
  examples: ['ses_…', 'ses_… --timeout 3600 | jq -r .text'],
  streams: true,
  input: followInput,
  output: followOutput.extend({ events: z.array(eventSchema) }),

  run: (question, context) =>
    follow(context, question, (message, isOver) =>
      eventsOf(message)
        // The model may still be writing its last text.
        .filter(({ type, part }) => isOver || part < message.parts.length - 1 || !/reply|reasoning/.test(type))
        // A call is stored before its input has arrived.
        .filter(({ status, text }) => status !== 'running' || text)
        .map((event) => [`${event.part}${event.status?.[0] ?? ''}`, event]),
    ),
});

const deltaSchema = usageSchema.extend({
  type: z.literal('tokens'),
  time: z.number(),
  messageId: z.string(),
  model: z.string().optional(),
});

export const subscribeTokens = defineQuery({
  description: 'Tokens, cache reads and writes, and cost of each request of a live session, until its turn ends',
  argument: 'sessionId',
  examples: ['ses_…'],
  streams: true,
  input: followInput,
  output: followOutput.extend({ events: z.array(deltaSchema) }),

  run: (question, context) =>
    follow(context, question, ({ id, usage, model, createdAt, completedAt, inherited }, isOver) =>
      usage && tokensOf(usage) > 0 && isOver && !inherited
        ? [['t', { type: 'tokens' as const, time: completedAt ?? createdAt, messageId: id, model, ...usage }]]
        : [],
    ),
});
