import * as vscode from 'vscode';
import type { TouchingSession, TouchRow } from '../../queries/files/file-history';
import { formatAge, formatCount, formatDateTime, oneLine } from '../../shared/format';
import { formatLineChanges } from '../../shared/labels';
import { fileName, shortenPath } from '../../shared/paths';
import { commandFor } from '../commands';
import { asMarkdown } from '../text';

export const KINDS = {
  edited: { label: 'Edited', tooltip: 'By an edit, write or patch call' },
  changed: { label: 'Changed During a Session', tooltip: 'By a command, a person or another session' },
  read: { label: 'Read', tooltip: 'By a read call' },
};
export type Kind = keyof typeof KINDS;

export interface KindNode {
  type: 'kind';
  kind: Kind;
  sessions: TouchingSession[];
}

/** Both are links, so commands on sessions and edits take them as they are. */
export interface TouchingNode {
  type: 'session';
  kind: Kind;
  sessionId: string;
  session: TouchingSession;
  isOpen: boolean;
}

export interface TouchNode extends TouchRow {
  type: 'touch';
  kind: Kind;
  sessionId: string;
  directory: string;
  prompt?: string;
  model?: string;
}

export type Node = KindNode | TouchingNode | TouchNode;

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const ACTION_ICONS = {
  add: 'diff-added',
  delete: 'diff-removed',
  move: 'diff-renamed',
  update: 'diff-modified',
  write: 'diff-modified',
};
const joined = (...pieces: (string | false | undefined)[]): string => pieces.filter(Boolean).join(' · ');

function actionOf({ action, movedFrom, movedTo }: TouchNode): string | undefined {
  if (movedFrom) return `renamed from ${fileName(movedFrom)}`;
  if (movedTo) return `renamed to ${fileName(movedTo)}`;
  return action && { add: 'created', delete: 'deleted', write: 'overwritten', update: '', move: '' }[action];
}

function touchItem(node: TouchNode, isFolder: boolean): vscode.TreeItem {
  const { kind, sessionId, messageId, part, path, prompt, model, time, undone } = node;
  const change = joined(formatLineChanges(node), actionOf(node), undone && 'undone');
  const facts = joined(change, model);
  // One prompt often leads to several edits, so what tells them apart comes before it, where a narrow view shows it.
  const label = isFolder
    ? oneLine(shortenPath(path, node.directory))
    : joined(change, oneLine(prompt || formatDateTime(time)));
  const description = joined(isFolder ? facts : model, formatAge(time, 'short'));
  const tooltip = [
    prompt && `> ${asMarkdown(prompt, 400)}`,
    asMarkdown(joined(facts, formatDateTime(time))),
    asMarkdown(path),
  ];
  return {
    label,
    description,
    tooltip: new vscode.MarkdownString(tooltip.filter(Boolean).join('\n\n')),
    accessibilityInformation: { label: `${label}, ${description}` },
    iconPath: new vscode.ThemeIcon(
      undone ? 'discard' : node.action ? ACTION_ICONS[node.action] : kind === 'read' ? 'eye' : 'diff',
    ),
    contextValue: kind === 'edited' ? 'edit' : 'touch',
    command: commandFor(kind === 'edited' ? 'openEditDiff' : 'openSession', { sessionId, messageId, part, path }),
  };
}

export function itemOf(node: Node, subject: string, isFolder: boolean): vscode.TreeItem {
  if (node.type === 'touch') return touchItem(node, isFolder);
  if (node.type === 'kind') {
    const { label, tooltip } = KINDS[node.kind];
    const description = formatCount(node.sessions.length);
    const accessibilityInformation = { label: `${label}, ${description}` };
    return {
      id: `${subject} ${node.kind}`,
      label,
      description,
      tooltip,
      accessibilityInformation,
      collapsibleState: Expanded,
    };
  }
  const { session } = node;
  return {
    id: `${subject} ${node.kind} ${session.id}`,
    label: oneLine(session.title),
    description: joined(
      formatLineChanges(session),
      formatAge(session.lastAt, 'short'),
      session.undone && 'undone',
      session.otherCheckout && 'another checkout',
    ),
    iconPath: new vscode.ThemeIcon('comment-discussion'),
    contextValue: 'touching',
    collapsibleState: node.isOpen ? Expanded : Collapsed,
  };
}
