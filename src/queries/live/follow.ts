// Follows one session until its turn ends, sending each event once.
import * as z from 'zod';
import { isUnfinished } from '../../opencode/content';
import type { Entry } from '../../opencode/layouts/entry';
import type { Message } from '../../opencode/model';
import { Context } from '../context';
import { limited, limitField, sessionIdField } from '../scope';
import { waitForChange } from '../sessions/upkeep';
import { type Cursor, cursorAt, decodeCursor, encodeCursor, entriesFrom } from './cursor';

/** The random end of an id, which keeps cursors short. */
const KEY_CHARACTERS = 8;

export const followInput = z.object({
  sessionId: sessionIdField,
  cursor: z.string().optional().describe('Go on from an earlier answer'),
  timeout: z.number().min(0).max(86_400).default(300).describe('Stop after this many seconds'),
  limit: limitField(0),
});

export const followOutput = z.object({
  state: z.enum(['ended', 'running', 'idle']).describe('Unless the turn ended, ask again with the cursor'),
  cursor: z.string(),
});

/** The events that a message has given so far, each under a name that is unique within it. */
export type EventSource<Event> = (message: Message, isOver: boolean) => [name: string, event: Event][];

/** Without an event, it marks the end of the turn. */
interface Happening<Event> {
  index: number;
  key: string;
  event?: Event;
}

function happeningsIn<Event>(messages: Message[], source: EventSource<Event>): Happening<Event>[] {
  const keyOf = ({ id }: Message, name: string): string => `${id.slice(-KEY_CHARACTERS)}.${name}`;
  const newest = messages.findLastIndex(({ role }) => role === 'assistant');
  const happenings = messages.flatMap((message, index): Happening<Event>[] => {
    const isOver = index < newest || Boolean(message.completedAt ?? message.error);
    return source(message, isOver).map(([name, event]) => ({ index, key: keyOf(message, name), event }));
  });
  const last = messages.findLast(({ role }) => role !== 'system');
  if (last && !isUnfinished(messages)) happenings.push({ index: messages.indexOf(last), key: keyOf(last, 'end') });
  return happenings;
}

/** Only the newest request can still change, so the cursor moves up to it, or to the first event left unsent. */
function cursorAfter(messages: Message[], happenings: Happening<unknown>[], sent: Set<string>): Cursor {
  const newest = messages.findLastIndex(({ role }) => role === 'assistant');
  const start = Math.max(0, Math.min(newest, happenings.find(({ key }) => !sent.has(key))?.index ?? Infinity));
  const keys = happenings.filter(({ index, key }) => index >= start && sent.has(key)).map(({ key }) => key);
  return cursorAt(messages[start], keys);
}

/** A running turn is sent from its prompt on. One that has ended is skipped, and the next awaited. */
async function firstCursor(context: Context, entries: Entry[], source: EventSource<unknown>): Promise<Cursor> {
  const prompt = entries.findLastIndex(({ head }) => head.role === 'user');
  const turn = await context.load(entries.slice(Math.max(0, prompt)));
  if (isUnfinished(turn)) return cursorAt(turn[0]);
  const happenings = happeningsIn(turn, source);
  return cursorAfter(turn, happenings, new Set(happenings.map(({ key }) => key)));
}

/** The history once it has changed, or undefined when the time is up. */
async function afterChange(context: Context, deadline: AbortSignal): Promise<Context | undefined> {
  const { services, listing, signal: cancelled, masksSecrets } = context;
  const signal = AbortSignal.any([deadline, ...(cancelled ? [cancelled] : [])]);
  try {
    await waitForChange.run({ cursor: listing.cursor }, new Context(services, listing, { signal }));
  } catch (error) {
    cancelled?.throwIfAborted();
    if (deadline.aborted) return undefined;
    throw error;
  }
  return new Context(services, await services.history.listing(), { signal: cancelled, masksSecrets });
}

export async function follow<Event extends object>(
  context: Context,
  { sessionId, timeout, limit, cursor: given }: z.infer<typeof followInput>,
  source: EventSource<Event>,
): Promise<z.infer<typeof followOutput> & { events: Event[] }> {
  const deadline = AbortSignal.timeout(Math.ceil(timeout * 1000));
  const events: Event[] = [];
  let cursor = given ? decodeCursor(given) : undefined;
  for (let now = context; ;) {
    const entries = await now.entries(now.session(sessionId));
    cursor ??= await firstCursor(now, entries, source);
    const messages = await now.load(entriesFrom(cursor, entries));
    for (const warning of now === context ? [] : now.warnings) context.warn(warning);

    const happenings = happeningsIn(messages, source);
    const sent = new Set(cursor.sent);
    const fresh = limited(
      happenings.filter(({ key }) => !sent.has(key)),
      limit && limit - events.length,
    );
    for (const { key } of fresh) sent.add(key);
    if (messages.length > 0) cursor = cursorAfter(messages, happenings, sent);
    const found = fresh.flatMap(({ event }) => (event ? [event] : []));
    events.push(...found);
    context.report({ activity: 'following', done: events.length, total: 0, events: found });

    const hasEnded = found.length < fresh.length;
    const isFull = limit > 0 && events.length >= limit;
    const next = hasEnded || isFull ? undefined : await afterChange(now, deadline);
    if (!next) {
      const state = hasEnded ? 'ended' : isFull || isUnfinished(messages) ? 'running' : 'idle';
      return { events, state, cursor: encodeCursor(cursor) };
    }
    now = next;
  }
}
