// A transcript travels in pieces: the outline, then bodies by id, then large parts as they are expanded.
import * as z from 'zod';
import { callsOf } from '../../opencode/content';
import { type Message, messageSchema, type Part } from '../../opencode/model';
import { sumOf } from '../../shared/collections';
import type { Context } from '../context';
import { defineQuery, InputError } from '../query';
import { sessionIdField } from '../scope';
import { sessionRow, sessionRowSchema } from '../sessions/session-row';

const INLINE_CHARACTERS = 4000;
const INLINE_IMAGE_CHARACTERS = 3_000_000;

const pagedMessageSchema = messageSchema.extend({
  deferred: z.array(z.number()).describe('Parts that came without their bulk'),
  outputLength: z.number().describe('Of all its calls, deferred or not, so that a growing one shows'),
  speaker: z.boolean().describe('Whether the speaker differs from the message before'),
});

export type PagedMessage = z.infer<typeof pagedMessageSchema>;

/** What a collapsed part shows, or undefined if it is small enough to send whole. */
function withoutBulk(part: Part): Part | undefined {
  if (part.type === 'file') {
    const isShown = part.mime.startsWith('image/') && (part.dataUrl?.length ?? 0) < INLINE_IMAGE_CHARACTERS;
    return part.dataUrl && !isShown && part.dataUrl.length > INLINE_CHARACTERS
      ? { ...part, dataUrl: undefined }
      : undefined;
  }
  if (part.type !== 'tool') return undefined;
  if (part.output.length < INLINE_CHARACTERS && JSON.stringify(part).length < INLINE_CHARACTERS) return undefined;
  const edits = part.edits?.map(({ path, action, movedFrom, added, removed }) => ({
    path,
    action,
    movedFrom,
    added,
    removed,
  }));
  return { ...part, input: {}, output: '', edits, attachments: undefined };
}

async function messageIn(context: Context, sessionId: string, messageId: string): Promise<Message> {
  const entries = await context.services.history.entriesOf(context.session(sessionId));
  const [message] = await context.load(entries.filter(({ head }) => head.id === messageId));
  if (!message) throw new InputError('That message no longer exists.');
  return message;
}

export const transcriptOutline = defineQuery({
  description: 'A session and the ids of its messages',
  input: z.object({ sessionId: sessionIdField, knownRevision: z.string().optional() }),
  output: z.object({
    session: sessionRowSchema,
    parent: sessionRowSchema.optional(),
    revision: z.string().describe('Differs whenever the messages do'),
    messageIds: z.array(z.string()).optional().describe('Absent while the known revision holds'),
  }),

  async run({ sessionId, knownRevision }, context) {
    const { listing } = context;
    const session = context.session(sessionId);
    const parent = listing.byId.get(session.parentId ?? '');
    const [revision = ''] = await context.services.history.reader.markers([session]);
    const entries = revision === knownRevision ? undefined : await context.services.history.entriesOf(session);
    return {
      session: sessionRow(session, listing),
      parent: parent && sessionRow(parent, listing),
      revision,
      messageIds: entries?.map(({ head }) => head.id),
    };
  },
});

export const transcriptPage = defineQuery({
  description: 'Some messages of a session, without the bulk of their large parts',
  input: z.object({ sessionId: sessionIdField, messageIds: z.array(z.string()) }),
  output: z.object({ messages: z.array(pagedMessageSchema) }),

  async run({ sessionId, messageIds }, context) {
    const wanted = new Set(messageIds);
    const entries = await context.services.history.entriesOf(context.session(sessionId));
    const continuing = new Set(
      entries.filter(({ head }, index) => entries[index - 1]?.head.role === head.role).map(({ head }) => head.id),
    );
    const messages = await context.load(entries.filter(({ head }) => wanted.has(head.id)));
    return {
      messages: messages.map((message) => {
        const light = message.parts.map(withoutBulk);
        const deferred = [...light.keys()].filter((index) => light[index]);
        const parts = message.parts.map((part, index) => light[index] ?? part);
        const outputLength = sumOf(callsOf(message), ({ output }) => output.length);
        return { ...message, parts, deferred, outputLength, speaker: !continuing.has(message.id) };
      }),
    };
  },
});

export const transcriptMessage = defineQuery({
  description: 'One whole message',
  input: z.object({ sessionId: sessionIdField, messageId: z.string() }),
  output: z.object({ message: messageSchema }),
  run: async ({ sessionId, messageId }, context) => ({ message: await messageIn(context, sessionId, messageId) }),
});
