import * as z from 'zod';
import type { Message, Part, Session } from '../../opencode/model';
import { sumOf } from '../../shared/collections';
import type { Context } from '../context';
import { defineQuery } from '../query';
import { sessionIdField } from '../scope';
import { sessionRow } from '../sessions/session-row';
import type { ExportedSession } from './markdown';

const output = z.object({ content: z.string(), secretsMasked: z.number() });

/** Encoded text cannot be checked for secrets, so only images keep their content. */
function withoutEncodedText(part: Part): Part {
  if (part.type === 'tool')
    return { ...part, attachments: part.attachments?.filter(({ mime }) => mime.startsWith('image/')) };
  return part.type === 'file' && !part.mime.startsWith('image/') ? { ...part, dataUrl: undefined } : part;
}

async function gather(
  context: Context,
  sessions: Session[],
  mask: boolean,
): Promise<{ masked: ExportedSession[]; count: number }> {
  const exported: ExportedSession[] = [];
  for (const session of sessions) {
    const read = await context.messages(session);
    const messages = mask
      ? read.map((message): Message => ({ ...message, parts: message.parts.map(withoutEncodedText) }))
      : read;
    const cost = sumOf(messages, ({ usage, inherited }) => (inherited ? 0 : (usage?.cost ?? 0)));
    exported.push({ session: sessionRow(session, context.listing), cost, messages });
  }
  return mask ? (await import('./secrets')).maskSecrets(exported) : { masked: exported, count: 0 };
}

export const exportSession = defineQuery({
  description: 'A session and its subagents as one document, with likely secrets masked',
  argument: 'sessionId',
  examples: ['ses_… > session.md', 'ses_… --format html --no-subagents > session.html'],
  input: z.object({
    sessionId: sessionIdField,
    format: z.enum(['markdown', 'html', 'json']).default('markdown').describe('The kind of document'),
    subagents: z.boolean().default(true).describe('Leave out subagents'),
    mask: z.boolean().default(true).describe('Leave likely secrets as they are'),
  }),
  output,

  async run({ sessionId, format, subagents, mask }, context) {
    const session = context.session(sessionId);
    const { masked, count } = await gather(
      context,
      [session, ...(subagents ? context.listing.descendants(session) : [])],
      mask,
    );
    const [top, ...rest] = masked;
    const render = {
      markdown: async () => (await import('./markdown')).toMarkdown(masked),
      html: async () => (await import('./html')).toHtml(masked),
      json: () => `${JSON.stringify({ ...top, subagents: rest }, null, 2)}\n`,
    };
    return { content: await render[format](), secretsMasked: count };
  },
});

export const sessionContext = defineQuery({
  description: 'A shortened transcript to paste into a new session or a pull request, with likely secrets masked',
  input: z.object({ sessionId: sessionIdField }),
  output,

  async run({ sessionId }, context) {
    const { masked, count } = await gather(context, [context.session(sessionId)], true);
    const { toBrief } = await import('./brief');
    return { content: toBrief(masked[0] as ExportedSession), secretsMasked: count };
  },
});
