import * as vscode from 'vscode';
import type { Summary } from '../../queries/transcript/summary';
import { sumOf } from '../../shared/collections';
import { formatCost, formatDateTime, formatDuration, formatTokens, plural } from '../../shared/format';
import { formatLineChanges, isOpenTodo } from '../../shared/labels';
import { shortenPath } from '../../shared/paths';
import { asMarkdown, commandLink } from '../text';
import type { SessionNode } from './arrangement';

const LISTED = 6;

function section(title: string, lines: string[]): string {
  const more = lines.length > LISTED ? [`and ${lines.length - LISTED} more`] : [];
  return lines.length > 0
    ? [`**${title}**`, ...[...lines.slice(0, LISTED), ...more].map((line) => `- ${line}`)].join('\n')
    : '';
}

export function sessionTooltip(
  { title, session, facts, annotation }: SessionNode,
  summary: Summary,
): vscode.MarkdownString {
  const subagentCost = sumOf(summary.subagents, ({ cost }) => cost);
  const figures = [
    asMarkdown(summary.models.join(', ')),
    plural(summary.turns.length, 'turn'),
    formatDuration(summary.duration),
    `${formatTokens(summary.tokens)} tokens`,
    summary.cost > 0 && formatCost(summary.cost),
    subagentCost > 0 && `${formatCost(subagentCost)} in subagents`,
  ];
  const blocks = [
    `**${asMarkdown(title)}**`,
    summary.goal && `> ${asMarkdown(summary.goal.text)}`,
    figures.filter(Boolean).join(' · '),
    annotation.note && `**Note:** ${asMarkdown(annotation.note, 1000)}`,
    section(
      'Edited',
      summary.edited.map(
        (file) => `${asMarkdown(shortenPath(file.path, session.directory))} ${formatLineChanges(file)}`,
      ),
    ),
    section(
      'Open todos',
      summary.todos.filter(isOpenTodo).map(({ content }) => asMarkdown(content, 100)),
    ),
    facts?.forkSource && `A fork of ${commandLink('another session', 'openSession', { sessionId: facts.forkSource })}.`,
    ...session.reasons.map(({ explanation }) => asMarkdown(explanation)),
    `${asMarkdown(session.directory)} · ${formatDateTime(session.updatedAt)}`,
  ];
  const tooltip = new vscode.MarkdownString(blocks.filter(Boolean).join('\n\n'));
  tooltip.isTrusted = { enabledCommands: ['sessionLens.openSession'] };
  return tooltip;
}
