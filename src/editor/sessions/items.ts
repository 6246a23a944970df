import * as vscode from 'vscode';
import { formatAge, formatCost, formatCount, oneLine, plural } from '../../shared/format';
import type { Liveness } from '../../shared/pages';
import { commandFor } from '../commands';
import type { GroupNode, SessionNode } from './arrangement';

export interface RowState {
  liveness: Liveness | undefined;
  isWatched: boolean;
  showsProject: boolean;
}

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

function iconOf({ session, facts, annotation }: SessionNode, liveness: Liveness | undefined): vscode.ThemeIcon {
  const coloured = (id: string, colour: string): vscode.ThemeIcon =>
    new vscode.ThemeIcon(id, new vscode.ThemeColor(colour));
  if (liveness) return coloured(liveness === 'running' ? 'loading~spin' : 'pulse', 'progressBar.background');
  if (facts?.endedInError) return coloured('error', 'list.errorForeground');
  if (annotation.pinned) return new vscode.ThemeIcon('pinned');
  if (session.shareUrl) return new vscode.ThemeIcon('globe');
  if (session.archived) return new vscode.ThemeIcon('archive');
  if (session.parentId) return new vscode.ThemeIcon('hubot');
  return new vscode.ThemeIcon(facts?.isFork ? 'repo-forked' : 'comment-discussion');
}

export function sessionItem(node: SessionNode, { liveness, isWatched, showsProject }: RowState): vscode.TreeItem {
  const { session, facts, annotation, cost, title, children } = node;
  const description = (age: string): string =>
    [
      liveness ?? age,
      cost && formatCost(cost),
      showsProject && !session.parentId && session.project,
      !liveness && facts?.endedInError && 'failed',
      session.shareUrl && 'shared',
      isWatched && 'watching',
      ...session.reasons.map(({ label }) => label),
      ...(annotation.tags ?? []).map((tag) => `#${tag}`),
    ]
      .filter(Boolean)
      .join(' · ');
  const states = {
    subagent: session.parentId,
    pinned: annotation.pinned,
    archived: session.archived,
    watched: isWatched,
    fork: facts?.forkSource,
  };
  return {
    id: session.id,
    label: oneLine(title),
    description: description(formatAge(node.updatedAt, 'short')),
    accessibilityInformation: { label: `${oneLine(title)}, ${description(formatAge(node.updatedAt))}` },
    iconPath: iconOf(node, liveness),
    collapsibleState: children.length > 0 ? Collapsed : None,
    contextValue: ['session', ...Object.entries(states).flatMap(([name, holds]) => (holds ? name : []))].join(' '),
    command: commandFor('openSession', { sessionId: session.id }),
  };
}

export function groupItem({ kind, label, children }: GroupNode, id: string, isExpanded: boolean): vscode.TreeItem {
  return {
    id,
    label: oneLine(label),
    // Without an icon, the editor indents a group's rows differently when none of them has subagents.
    iconPath: new vscode.ThemeIcon({ pinned: 'pinned', date: 'calendar', project: 'repo' }[kind]),
    description: formatCount(children.length),
    tooltip: plural(children.length, 'session'),
    accessibilityInformation: { label: `${oneLine(label)}, ${plural(children.length, 'session')}` },
    collapsibleState: isExpanded ? Expanded : Collapsed,
  };
}
