// What the questions about one session share: reading it, and handing out a long list in pages.
import * as z from 'zod';
import { skippedRowsOf } from '../../opencode/content';
import type { Message, Session } from '../../opencode/model';
import type { Context, Services } from '../context';
import { limited, limitField, sessionIdField } from '../scope';
import { sessionRow } from '../sessions/session-row';
import { summarize, type Summary } from '../transcript/summary';

export const oneSession = z.object({ sessionId: sessionIdField });

export const pagedSession = oneSession.extend({
  offset: z.number().int().min(0).default(0).describe('Skip this many'),
  limit: limitField(0),
});

export const totalField = z.number().describe('Before the offset and limit');

export function pageOf<Item>(items: Item[], { offset, limit }: { offset: number; limit: number }): Item[] {
  return limited(items.slice(offset), limit);
}

const lastRead = new WeakMap<Services, { key: string; messages: Message[] }>();

/** Remembers the last session while it stays the same, since an agent asks several questions about one. */
export async function readSession(
  context: Context,
  sessionId: string,
): Promise<{ session: Session; messages: Message[] }> {
  const { services, masksSecrets } = context;
  const session = context.session(sessionId);
  const [marker] = await services.history.reader.markers([session]);
  const key = `${session.id} ${marker} ${masksSecrets}`;
  const known = lastRead.get(services);
  const messages = known?.key === key ? known.messages : await context.messages(session);
  lastRead.set(services, { key, messages });
  context.skip(skippedRowsOf(messages));
  return { session, messages };
}

const summaries = new WeakMap<Message[], Summary>();

/** The same, with its summary. That leaves out subagents, which can change while the session does not. */
export async function readSummary(
  context: Context,
  sessionId: string,
): Promise<{ summary: Omit<Summary, 'subagents'>; messages: Message[] }> {
  const { session, messages } = await readSession(context, sessionId);
  const summary = summaries.get(messages) ?? (await summarize(context, session, messages));
  summaries.set(messages, summary);
  return { summary: { ...summary, session: sessionRow(session, context.listing) }, messages };
}
