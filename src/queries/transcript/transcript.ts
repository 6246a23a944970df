import * as z from 'zod';
import { messageSchema } from '../../opencode/model';
import { defineQuery } from '../query';
import { limited, limitField, sessionIdField } from '../scope';
import { sessionRow, sessionRowSchema } from '../sessions/session-row';

export const sessionTranscript = defineQuery({
  description: 'The conversation of a session',
  argument: 'sessionId',
  examples: ['ses_… --json', 'ses_… --offset 100 --limit 50'],
  input: z.object({
    sessionId: sessionIdField,
    offset: z.number().int().min(0).default(0).describe('Skip this many messages'),
    limit: limitField(0),
  }),
  output: z.object({
    session: sessionRowSchema,
    messages: z.array(messageSchema),
    total: z.number().describe('Messages in the whole session'),
  }),

  async run({ sessionId, offset, limit }, context) {
    const session = context.session(sessionId);
    const entries = await context.entries(session);
    const messages = await context.load(limited(entries.slice(offset), limit));
    return { session: sessionRow(session, context.listing), messages, total: entries.length };
  },
});
