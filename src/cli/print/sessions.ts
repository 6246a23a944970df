import { printable } from '../../opencode/printable';
import type { Part } from '../../opencode/model';
import type { Answer } from '../../queries/catalogue';
import type { SessionRow } from '../../queries/sessions/session-row';
import { formatCount, formatDateTime, oneLine } from '../../shared/format';
import { formatLineChanges, messageLabels, STORED_APART } from '../../shared/labels';
import { styled } from '../terminal';
import { limitNote, listing } from './table';

export function printSessions({ sessions, total }: Answer<'list-sessions'>): string {
  return listing(sessions, total, 'No sessions match.', {
    Id: ({ id }) => id,
    Updated: ({ updatedAt }) => formatDateTime(updatedAt),
    Project: ({ project }) => project,
    '>Files': ({ changes }) => (changes?.files ? formatCount(changes.files) : ''),
    Lines: ({ changes = {} }) => formatLineChanges(changes),
    Title: ({ title, parentId, archived, probablyDeleted }) => {
      const notes = [parentId && 'subagent', archived && 'archived', probablyDeleted && 'probably deleted'].filter(
        Boolean,
      );
      return oneLine(title, 70) + (notes.length > 0 ? ` [${notes.join(', ')}]` : '');
    },
  });
}

export function sessionHeading({ title, id, directory }: SessionRow): string {
  return `${styled('bold', printable(oneLine(title)))}\n${styled('dim', printable(`${id}  ${directory}`))}`;
}

export function printProjectContext({ sessions, total }: Answer<'project-context'>): string {
  if (sessions.length === 0) return 'No sessions match.';
  const blocks = sessions.map((session) => {
    const { updatedAt, unfinished, goal, lastAnswer } = session;
    const lines = [
      `  Updated   ${formatDateTime(updatedAt)}${unfinished ? ', unfinished' : ''}`,
      goal && `  Asked     ${goal}`,
      lastAnswer && `  Answered  ${lastAnswer}`,
    ];
    return `${sessionHeading(session)}\n${printable(lines.filter(Boolean).join('\n'))}`;
  });
  return blocks.join('\n\n') + limitNote(sessions.length, total);
}

function printPart(part: Part): string {
  const aside = (text: string): string => styled('dim', printable(text));
  switch (part.type) {
    case 'text':
      return part.injected ? aside(`[added by OpenCode] ${oneLine(part.text)}`) : printable(part.text);
    case 'reasoning':
      return part.text && aside(`[reasoning] ${part.text}`);
    case 'tool': {
      const failure =
        part.status === 'failed' ? ` ${part.exitCode ? `exit ${part.exitCode}` : oneLine(part.error ?? 'failed')}` : '';
      return printable(`[${part.tool}] ${oneLine(part.title)}`) + styled('red', printable(failure));
    }
    case 'file':
      return aside(`[attached] ${part.name}${part.storedApart ? ` (${STORED_APART})` : ''}`);
    case 'compaction':
      return aside(`[compacted] ${part.text}`);
    case 'notice':
      return aside(`[${part.text}]`);
    case 'unknown':
      return aside(`[${part.name}] ${oneLine(part.json)}`);
    case 'skipped':
      return aside(`[skipped: ${part.reason}]`);
  }
}

export function printTranscript({ session, messages, total }: Answer<'session-transcript'>): string {
  const lines = [sessionHeading(session)];
  let heading = '';
  for (const message of messages) {
    const { speaker, marks } = messageLabels(message, session.parentId !== null);
    if (heading !== (heading = [speaker, message.model ?? [], ...marks].flat().join(' · '))) {
      lines.push('', `${styled('bold', printable(heading))}  ${styled('dim', formatDateTime(message.createdAt))}`);
    }
    lines.push(...message.parts.map(printPart).filter(Boolean));
    if (message.error)
      lines.push(
        styled('red', printable(message.error.aborted ? '[interrupted]' : `[error] ${message.error.message}`)),
      );
  }
  if (total === 0) lines.push('', 'No messages.');
  else if (messages.length < total)
    lines.push('', styled('dim', `${messages.length} of ${total} messages. See --offset and --limit.`));
  return lines.join('\n');
}
