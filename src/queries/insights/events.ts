// A session as a flat list of things that happened.
import * as z from 'zod';
import { withoutEscapes } from '../../opencode/content';
import type { Message, Part, ToolPart } from '../../opencode/model';
import { oneLine } from '../../shared/format';

const ERROR_CHARACTERS = 300;
const TELLING_LINE = /error|exception|fail|panic|fatal|denied|not found|cannot/i;

export const eventSchema = z.object({
  type: z.enum(['prompt', 'reply', 'reasoning', 'tool', 'compaction', 'notice', 'error', 'interrupted']),
  time: z.number(),
  messageId: z.string(),
  part: z.number().describe('Its index among the parts of the message'),
  text: z.string().describe('One line; for a tool, its command, path or pattern'),
  tool: z.string().optional(),
  status: z.enum(['running', 'completed', 'failed']).optional(),
  duration: z.number().optional().describe('Milliseconds'),
  exitCode: z.number().optional(),
  error: z.string().optional(),
  subagentId: z.string().optional(),
  inherited: z.boolean().optional(),
  undone: z.boolean().optional(),
});

export type SessionEvent = z.infer<typeof eventSchema>;

/** Why a call failed. A command says so somewhere in its output: on lines that look like it, or else at the end. */
export function causeOf({ error, output, exitCode }: ToolPart): string {
  if (error) return oneLine(error, ERROR_CHARACTERS);
  const lines = withoutEscapes(output).trim().split('\n');
  const telling = lines.filter((line) => TELLING_LINE.test(line));
  const cause = (telling.length > 0 ? telling.slice(0, 3) : lines.slice(-3)).join(' ');
  return oneLine(cause, ERROR_CHARACTERS) || (exitCode ? `exit ${exitCode}` : 'failed');
}

type Details = Pick<SessionEvent, 'type' | 'text'> & Partial<SessionEvent>;

function detailsOf(part: Part, { role, isCompaction, createdAt }: Message): Details | undefined {
  switch (part.type) {
    case 'text': {
      if (part.injected || !part.text) return undefined;
      return { type: isCompaction ? 'compaction' : role === 'user' ? 'prompt' : 'reply', text: part.text };
    }
    case 'reasoning':
    case 'compaction':
    case 'notice':
      return part.text ? { type: part.type, text: part.text } : undefined;
    case 'file':
      return { type: 'notice', text: `Attached ${part.name}` };
    case 'unknown':
      return { type: 'notice', text: `${part.name} ${part.json}` };
    case 'skipped':
      return undefined;
    case 'tool': {
      const { tool, title, status, startedAt, endedAt, exitCode, subagentId } = part;
      return {
        type: 'tool',
        time: startedAt ?? createdAt,
        text: title,
        tool,
        status,
        duration: startedAt && endedAt ? endedAt - startedAt : undefined,
        exitCode: exitCode || undefined,
        error: status === 'failed' ? causeOf(part) : undefined,
        subagentId,
      };
    }
  }
}

export function eventsOf(message: Message): SessionEvent[] {
  const { id, parts, error, createdAt, completedAt, inherited, undone } = message;
  const details = parts.map((part) => detailsOf(part, message));
  if (error) {
    details.push({
      type: error.aborted ? 'interrupted' : 'error',
      time: completedAt ?? createdAt,
      text: error.message,
    });
  }
  return details.flatMap((own, part) =>
    own ? { time: createdAt, messageId: id, part, ...own, text: oneLine(own.text), inherited, undone } : [],
  );
}
