import type { Message, Part, ToolPart } from '../../opencode/model';
import { formatCost, formatDateTime } from '../../shared/format';
import { messageLabels, STORED_APART } from '../../shared/labels';
import type { SessionRow } from '../sessions/session-row';
import { code, fenced, plain, prose } from './inert-text';

export interface ExportedSession {
  session: SessionRow;
  cost: number;
  messages: Message[];
}

function callBlocks(call: ToolPart): string[] {
  const outcome = call.exitCode ? ` (exit ${call.exitCode})` : call.status === 'completed' ? '' : ` (${call.status})`;
  const blocks = [`**${plain(call.tool)}** ${code(call.title)}${outcome}`];
  const patches = call.edits?.flatMap(({ patch }) => patch ?? []) ?? [];
  const diffs = patches.map((patch) => fenced(patch.slice(Math.max(0, patch.indexOf('---'))), 'diff'));
  if (call.todos)
    blocks.push(
      call.todos.map(({ content, status }) => `- [${status === 'completed' ? 'x' : ' '}] ${plain(content)}`).join('\n'),
    );
  else if (call.kind === 'edit' && diffs.length > 0) blocks.push(...diffs);
  else if (call.kind === 'edit' && typeof call.input.content === 'string') blocks.push(fenced(call.input.content));
  else if (call.kind === 'command' && typeof call.input.command === 'string')
    blocks.push(fenced(`$ ${call.input.command}\n${call.output}`, 'console'));
  else {
    if (call.kind === 'edit' || call.kind === 'other' || call.kind === 'subagent')
      blocks.push(fenced(JSON.stringify(call.input, null, 2), 'json'));
    if (call.output) blocks.push(fenced(call.output));
    blocks.push(...diffs);
  }
  return call.error ? [...blocks, fenced(call.error)] : blocks;
}

function partBlocks(part: Part): string[] {
  switch (part.type) {
    case 'text':
      return !part.text ? [] : part.injected ? ['_Added by OpenCode:_', fenced(part.text)] : [prose(part.text)];
    case 'reasoning':
      return part.text ? [prose(`_Reasoning_\n\n${part.text.trim()}`, { quoted: true })] : [];
    case 'tool':
      return callBlocks(part);
    case 'file':
      return [`_Attached:_ ${code(part.name)}${part.storedApart ? ` (${STORED_APART})` : ''}`];
    case 'compaction':
      return ['_The conversation was compacted._', prose(part.text)];
    case 'notice':
      return [`_${plain(part.text)}_`];
    case 'unknown':
      return [`_Unknown content:_ ${code(part.name)}`, fenced(part.json, 'json')];
    case 'skipped':
      return [`_A row was skipped: ${plain(part.reason)}._`];
  }
}

function headingOf(message: Message, isSubagent: boolean): string {
  const { speaker, marks } = messageLabels(message, isSubagent);
  return [speaker === 'You' ? 'User' : speaker, ...(message.model ? [plain(message.model)] : []), ...marks].join(' · ');
}

function sessionBlocks({ session, cost, messages }: ExportedSession, isSubagent: boolean): string[] {
  const blocks = [
    `# ${isSubagent ? 'Subagent: ' : ''}${plain(session.title)}`,
    [code(session.id), code(session.directory), formatDateTime(session.createdAt), `${formatCost(cost)} recorded`].join(
      ' · ',
    ),
  ];
  let heading = '';
  for (const message of messages) {
    if (heading !== (heading = headingOf(message, session.parentId !== null))) blocks.push(`## ${heading}`);
    blocks.push(...message.parts.flatMap(partBlocks));
    if (message.error)
      blocks.push(message.error.aborted ? '_Interrupted._' : `**Provider error:** ${plain(message.error.message)}`);
  }
  return blocks;
}

/** The first session, then its subagents. */
export function toMarkdown(sessions: ExportedSession[]): string {
  return `${sessions
    .flatMap((session, index) => sessionBlocks(session, index > 0))
    .filter(Boolean)
    .join('\n\n')}\n`;
}
