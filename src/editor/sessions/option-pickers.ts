import * as vscode from 'vscode';
import { asLabel } from '../text';
import type { Arrangement, Filter } from './arrangement';

export type FilterChoices = Record<'agent' | 'model' | 'tag', string[]>;

const separator = (label: string): vscode.QuickPickItem => ({ label, kind: vscode.QuickPickItemKind.Separator });

export function describeFilter({ title, agent, model, tag, errors, archived }: Filter): string {
  const states = { only: 'archived', hidden: 'not archived' };
  return [
    title && `"${title}"`,
    agent && `agent ${agent}`,
    model,
    tag && `#${tag}`,
    errors && 'has errors',
    archived && states[archived],
  ]
    .filter(Boolean)
    .join(', ');
}

export async function pickArrangement(current: Arrangement): Promise<Partial<Arrangement> | undefined> {
  const option = <Key extends 'group' | 'sort'>(
    key: Key,
    value: Arrangement[Key],
    label: string,
  ): vscode.QuickPickItem & { changes: object } => ({
    label,
    iconPath: new vscode.ThemeIcon(current[key] === value ? 'check' : 'blank'),
    changes: { [key]: value },
  });
  const items: (vscode.QuickPickItem & { changes?: object })[] = [
    option('group', 'date', 'Group by Date'),
    option('group', 'project', 'Group by Project'),
    option('group', 'none', 'No Groups'),
    separator(''),
    option('sort', 'recency', 'Sort by Recency'),
    option('sort', 'cost', 'Sort by Cost'),
    option('sort', 'size', 'Sort by Size'),
  ];
  return (await vscode.window.showQuickPick(items, { placeHolder: 'How to group or sort sessions' }))?.changes;
}

/** One choice changes one part of the filter. Choosing a part that is on turns it off. */
export function pickFilter(current: Filter, choices: FilterChoices): Promise<Filter | undefined> {
  const option = (key: keyof Filter, value: string, label: string): vscode.QuickPickItem & { filter: Filter } => ({
    label: asLabel(label),
    iconPath: new vscode.ThemeIcon(current[key] === value ? 'check' : 'blank'),
    filter: { ...current, [key]: current[key] === value ? undefined : value },
  });
  const fixed = [
    ...(current.title ? [option('title', current.title, `Title has "${current.title}"`)] : []),
    option('errors', 'yes', 'Has errors'),
    option('archived', 'only', 'Archived'),
    option('archived', 'hidden', 'Not archived'),
    ...(['tag', 'agent', 'model'] as const).flatMap((key) => [
      separator(`${key}s`),
      ...choices[key].map((value) => option(key, value, `${key}: ${value}`)),
    ]),
  ];
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { filter?: Filter }>();
  picker.placeholder = 'Type words from a title, or choose a filter';
  picker.items = fixed;
  picker.onDidChangeValue((typed) => {
    const title = typed.trim();
    // As a description, so that a filter whose name was typed still comes first.
    const byTitle = {
      label: '$(search)',
      description: asLabel(`Title has "${title}"`),
      alwaysShow: true,
      filter: { ...current, title },
    };
    picker.items = title ? [...fixed, byTitle] : fixed;
  });
  picker.show();
  return new Promise<Filter | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]?.filter));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => void picker.dispose());
}
