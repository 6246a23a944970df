// Three views of a session's events: all of them, the tool calls, and what went wrong.
import * as z from 'zod';
import type { Context } from '../context';
import { defineQuery } from '../query';
import { eventSchema, eventsOf, type SessionEvent } from './events';
import { pagedSession, pageOf, readSession, totalField } from './reading';

async function eventsIn(context: Context, sessionId: string): Promise<SessionEvent[]> {
  return (await readSession(context, sessionId)).messages.flatMap(eventsOf);
}

export const sessionActivity = defineQuery({
  description: 'The events of a session in order: prompts, replies, tool calls and errors',
  argument: 'sessionId',
  examples: ['ses_…', 'ses_… --offset 100 --limit 50 --json'],
  input: pagedSession,
  output: z.object({ events: z.array(eventSchema), total: totalField }),

  async run({ sessionId, ...page }, context) {
    const events = await eventsIn(context, sessionId);
    return { events: pageOf(events, page), total: events.length };
  },
});

export const toolJourney = defineQuery({
  description: 'The tool calls of a session in order, with their outcomes',
  argument: 'sessionId',
  examples: ['ses_…'],
  input: pagedSession,
  output: z.object({ calls: z.array(eventSchema), total: totalField }),

  async run({ sessionId, ...page }, context) {
    const calls = (await eventsIn(context, sessionId)).filter(({ type }) => type === 'tool');
    return { calls: pageOf(calls, page), total: calls.length };
  },
});

export const sessionErrors = defineQuery({
  description: 'Tool failures, non-zero exits and provider errors of a session',
  argument: 'sessionId',
  examples: ['ses_…'],
  input: pagedSession,
  output: z.object({ errors: z.array(eventSchema), total: totalField }),

  async run({ sessionId, ...page }, context) {
    const errors = (await eventsIn(context, sessionId)).filter(
      ({ type, status, inherited }) => !inherited && (type === 'error' || status === 'failed'),
    );
    return { errors: pageOf(errors, page), total: errors.length };
  },
});
