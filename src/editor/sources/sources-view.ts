import * as vscode from 'vscode';
import type { Place } from '../../queries/sessions/browse-sessions';
import { setContext } from '../commands';
import type { SessionList } from '../sessions/session-list';

const ICONS = {
  read: new vscode.ThemeIcon('database'),
  absent: new vscode.ThemeIcon('circle-slash'),
  failed: new vscode.ThemeIcon('error', new vscode.ThemeColor('list.errorForeground')),
  warning: new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground')),
};

/** A path and its outcome seldom fit on one row, so the outcome is a row beneath. */
type Row = Place | { text: string; isWarning?: boolean };

function itemOf(row: Row): vscode.TreeItem {
  if ('text' in row) return { label: row.text, tooltip: row.text, iconPath: row.isWarning ? ICONS.warning : undefined };
  return {
    label: row.path,
    tooltip: `${row.path}: ${row.outcome}`,
    iconPath: ICONS[row.status],
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
  };
}

/** Says where history was looked for. Shown only when there is none, or some could not be read. */
export function registerSourcesView(list: SessionList): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let rows: Row[] = [];
  const update = (): void => {
    const failed = list.places.filter(({ status }) => status === 'failed');
    const warnings = list.warnings.filter(
      (text) => !failed.some(({ path }) => text.startsWith(`Cannot read ${path}:`)),
    );
    const next = [...list.places, ...warnings.map((text) => ({ text, isWarning: true }))];
    if (JSON.stringify(next) === JSON.stringify(rows)) return;
    rows = next;
    setContext('showsSources', list.total === 0 || failed.length + warnings.length > 0);
    changed.fire();
  };
  const provider: vscode.TreeDataProvider<Row> = {
    onDidChangeTreeData: changed.event,
    getTreeItem: itemOf,
    getChildren: (row) => (!row ? rows : 'outcome' in row ? [{ text: row.outcome }] : []),
  };
  return vscode.Disposable.from(
    changed,
    list.onDidChange(update),
    vscode.window.registerTreeDataProvider('sessionLens.sources', provider),
  );
}
