import * as z from 'zod';
import { callsOf, ownCost } from '../../opencode/content';
import type { Message, Session } from '../../opencode/model';
import type { Context } from '../context';
import { defineQuery, InputError } from '../query';
import { sessionIdField } from '../scope';
import { sessionRow } from '../sessions/session-row';
import { splitIntoTurns } from '../transcript/turns';
import { withoutUncheckable } from './checkable';
import type { ExportedSession } from './markdown';

const output = z.object({ content: z.string(), secretsMasked: z.number() });

function chosenTurns(messages: Message[], list: string): Message[] {
  const turns = splitIntoTurns(messages);
  const ranges = list.split(',').map((piece) => {
    const [, first = NaN, last = first] = /^\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?$/.exec(piece) ?? [];
    if (1 <= +first && +first <= +last && +last <= turns.length) return [+first, +last] as const;
    throw new InputError(`"${piece.trim()}" is not a turn or a range of turns. This session has ${turns.length}.`);
  });
  return turns.filter((_, index) => ranges.some(([first, last]) => first <= index + 1 && index < last)).flat();
}

async function gather(
  context: Context,
  top: Session,
  { turns, subagents, mask }: { turns?: string; subagents: boolean; mask: boolean },
): Promise<{ masked: ExportedSession[]; count: number }> {
  const exported: ExportedSession[] = [];
  const all = await context.messages(top);
  const chosen = turns === undefined ? all : chosenTurns(all, turns);
  const started = new Set(chosen.flatMap(callsOf).map(({ subagentId }) => subagentId));
  const isWanted = ({ id, parentId }: Session): boolean =>
    turns === undefined || started.has(id) || (started.has(parentId ?? '') && Boolean(started.add(id)));
  for (const session of [top, ...(subagents ? context.listing.descendants(top).filter(isWanted) : [])]) {
    const read = session === top ? chosen : await context.messages(session);
    const messages = mask ? withoutUncheckable(read, { keepsImages: true }) : read;
    exported.push({ session: sessionRow(session, context.listing), cost: ownCost(messages), messages });
  }
  if (!mask) return { masked: exported, count: 0 };
  const { findLabelledSecrets, maskSecrets } = await import('./secrets');
  // A turn that is left out may be the one that gives a secret away.
  return maskSecrets(exported, [], chosen === all ? [] : findLabelledSecrets(withoutUncheckable(all)));
}

export const exportSession = defineQuery({
  description: 'A session and its subagents as one document, with likely secrets masked',
  argument: 'sessionId',
  examples: ['ses_… > session.md', 'ses_… --format html --no-subagents > session.html'],
  input: z.object({
    sessionId: sessionIdField,
    format: z.enum(['markdown', 'html', 'json']).default('markdown').describe('The kind of document'),
    turns: z.string().optional().describe('Only these turns, such as 1,4-6, and the subagents that they started'),
    subagents: z.boolean().default(true).describe('Leave out subagents'),
    mask: z.boolean().default(true).describe('Leave likely secrets as they are'),
  }),
  output,

  async run({ sessionId, format, ...choices }, context) {
    const { masked, count } = await gather(context, context.session(sessionId), choices);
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
    const { masked, count } = await gather(context, context.session(sessionId), { subagents: false, mask: true });
    const { toBrief } = await import('./brief');
    return { content: toBrief(masked[0] as ExportedSession), secretsMasked: count };
  },
});
