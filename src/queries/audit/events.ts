import { text } from '../../opencode/json-values';
import type { Message, Part, Session } from '../../opencode/model';
import { touchesOf } from '../../opencode/touches';
import type { TimelineEvent } from '../../shared/audit-report';
import { clip } from '../../shared/format';
import { pathWithin } from '../../shared/paths';

const SPOKEN_LENGTH = 300;
const COMMAND_LENGTH = 4000;

type Details = Pick<TimelineEvent, 'kind' | 'text'> & Partial<TimelineEvent>;

function detailsOf(part: Part, { role }: Message): Details | undefined {
  if (part.type === 'text' && !part.injected && part.text.trim() && role !== 'system')
    return { kind: role === 'user' ? 'prompt' : 'response', text: clip(part.text.trim(), SPOKEN_LENGTH) };
  if (part.type !== 'tool' || (part.kind !== 'command' && part.kind !== 'web')) return undefined;
  const { command, url, query } = part.input;
  return {
    kind: part.kind === 'web' ? 'fetch' : 'command',
    text: clip(text(command ?? url) ?? (text(query) ? `Search: ${text(query)}` : part.title), COMMAND_LENGTH),
    failed: part.status === 'failed' || undefined,
    ...(part.startedAt && { time: part.startedAt }),
  };
}

/** Takes a message whose secrets are masked already, since clipping could leave half of one. */
export function eventsOf(message: Message, session: Session): TimelineEvent[] {
  const { id: messageId, role: speaker, createdAt: time, undone } = message;
  const project = message.root ?? message.directory;
  const said = message.parts.flatMap((part, index) => {
    const details = detailsOf(part, message);
    return details ? { ...details, part: index } : [];
  });
  const written = touchesOf(message)
    .filter(({ kind }) => kind !== 'read')
    .map(({ kind, path, action, movedTo, movedFrom, part, time }): Details => {
      const how =
        kind === 'changed' ? 'changed during the step' : movedTo ? 'moved away' : movedFrom ? 'moved here' : action;
      const outsideProject = pathWithin(project, path) === undefined || undefined;
      return { kind: 'write', text: `${path} (${how})`, outsideProject, part, time };
    });
  return [...said, ...written].map((details) => ({
    time,
    speaker,
    sessionId: session.id,
    messageId,
    undone,
    ...details,
  }));
}
