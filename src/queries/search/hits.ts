import * as z from 'zod';
import type { Passage } from '../../opencode/content';
import type { Message, Session } from '../../opencode/model';
import type { Range } from '../../shared/matching';
import { densestRange } from '../../shared/snippets';

const SNIPPET_LEAD = 40;
const SNIPPET_LENGTH = 180;

export const hitSchema = z.object({
  sessionId: z.string(),
  messageId: z.string().nullable().describe('Null for a hit in the title'),
  part: z.number().optional().describe('Its index among the parts of the message'),
  kind: z.enum(['title', 'prompt', 'reply', 'reasoning', 'error', 'tool', 'injected']),
  tool: z.string().optional(),
  failed: z.boolean().optional(),
  snippet: z.string(),
  highlights: z.array(z.tuple([z.number(), z.number()])).describe('Start and end of each match in the snippet'),
  title: z.string(),
  directory: z.string(),
  time: z.number(),
  similarity: z.number().optional().describe('Only on a hit found by meaning: how close it is, up to 1'),
});

export type Hit = z.infer<typeof hitSchema>;

/** One line around the place where matches are densest. `ranges` are sorted and apart. */
function snippetOf(text: string, ranges: Range[]): Pick<Hit, 'snippet' | 'highlights'> {
  const anchor = densestRange(text, ranges) ?? [0, 0];
  let from = Math.max(anchor[0] - SNIPPET_LEAD, anchor[0] > 0 ? text.lastIndexOf('\n', anchor[0] - 1) + 1 : 0);
  const isMidLine = from > 0 && text[from - 1] !== '\n';
  if (isMidLine) from += text.slice(from, anchor[0]).search(/(?<=\s)|$/) % (anchor[0] - from);
  const to = Math.min(text.length, from + SNIPPET_LENGTH);

  let snippet = isMidLine ? '…' : '';
  let at = from;
  const append = (end: number): void => {
    snippet += text.slice(at, end).replace(/(?:[\s\p{Cc}\p{Cs}])+/gu, ' ');
    if (snippet.startsWith(' ')) snippet = snippet.slice(1);
    at = end;
  };
  const highlights: Range[] = [];
  for (const [start, end] of ranges.filter(([start]) => start >= from && start < to)) {
    append(start);
    const begin = snippet.length;
    append(Math.min(end, to));
    highlights.push([begin, snippet.length]);
  }
  append(to);
  const isCut = /\S/.test(text.slice(to, to + 100));
  return { snippet: (isCut ? `${snippet}…` : snippet).trimEnd(), highlights };
}

export function titleHit({ id, title, directory, updatedAt }: Session, ranges: Range[]): Hit {
  return {
    sessionId: id,
    messageId: null,
    kind: 'title',
    ...snippetOf(title, ranges),
    title,
    directory,
    time: updatedAt,
  };
}

export function passageHit(
  { id, title, directory }: Session,
  message: Message,
  passage: Passage,
  ranges: Range[],
): Hit {
  const { kind, part, call, text } = passage;
  const failed = call?.status === 'failed' || kind === 'error' || undefined;
  return {
    sessionId: id,
    messageId: message.id,
    part,
    kind,
    tool: call?.tool,
    failed,
    ...snippetOf(text, ranges),
    title,
    directory,
    time: message.createdAt,
  };
}
