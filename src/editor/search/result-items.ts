import * as vscode from 'vscode';
import type { Hit } from '../../queries/search/hits';
import type { Step } from '../../queries/search/past-fixes';
import { groupBy } from '../../shared/collections';
import { formatAge, formatCount, formatDateTime, oneLine } from '../../shared/format';
import type { Pattern } from '../../shared/matching';
import { fileName } from '../../shared/paths';
import { commandFor } from '../commands';
import { describeHit, HIT_ICONS, iconOf, linkTo } from './run-search';

export interface ResultItem extends vscode.TreeItem {
  children?: ResultItem[];
  sessionId?: string;
}

const { None, Expanded } = vscode.TreeItemCollapsibleState;
/** The side bar is narrow, so a match starts near the left. */
const LEAD_CHARACTERS = 16;

function stepItem(sessionId: string, { kind, title, ...place }: Step): ResultItem {
  const link = { sessionId, ...place };
  if (kind === 'edit') {
    return {
      label: oneLine(`Then edited ${title}`),
      iconPath: new vscode.ThemeIcon('edit'),
      command: commandFor('openEditDiff', link),
    };
  }
  const iconPath = new vscode.ThemeIcon('pass', new vscode.ThemeColor('testing.iconPassed'));
  return { label: oneLine(`Then passed: ${title}`), iconPath, command: commandFor('openSession', link) };
}

function hitItem(hit: Hit & { steps?: Step[] }, pattern: Pattern | undefined): ResultItem {
  const { snippet, highlights, steps = [] } = hit;
  const cut = Math.max(0, (highlights[0]?.[0] ?? 0) - LEAD_CHARACTERS);
  const shift = cut > 1 ? cut - 1 : 0;
  return {
    label: {
      label: shift ? `…${snippet.slice(cut).replace(/^[\udc00-\udfff]/, ' ')}` : snippet,
      highlights: highlights.map(([start, end]) => [start - shift, end - shift]),
    },
    tooltip: `${snippet}\n${describeHit(hit)} · ${formatDateTime(hit.time)}`,
    iconPath: new vscode.ThemeIcon(iconOf(hit)),
    command: commandFor('openSession', linkTo(hit, pattern)),
    children: steps.map((step) => stepItem(hit.sessionId, step)),
    collapsibleState: steps.length > 0 ? Expanded : None,
  };
}

export function resultItems(hits: Hit[], pattern: Pattern | undefined): ResultItem[] {
  return [...groupBy(hits, ({ sessionId }) => sessionId)].map(([sessionId, own]) => {
    const { title, directory, time, similarity } = own[0] as Hit;
    const amount = similarity === undefined ? formatCount(own.length) : 'by meaning';
    return {
      id: sessionId,
      sessionId,
      label: oneLine(title),
      description: oneLine(`${amount} · ${fileName(directory)} · ${formatAge(time, 'short')}`),
      iconPath: new vscode.ThemeIcon(HIT_ICONS.title),
      contextValue: 'result',
      collapsibleState: Expanded,
      children: own.map((hit) => hitItem(hit, pattern)),
    };
  });
}
