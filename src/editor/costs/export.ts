import * as vscode from 'vscode';
import type { Question } from '../../queries/catalogue';
import { toCsv } from '../../shared/csv';
import { TOKEN_KINDS } from '../../shared/usage';
import type { History } from '../history';
import { askWhereToSave, saveAndTell } from '../save-file';

const BREAKDOWNS = ['day', 'session', 'model', 'project'] as const;

export async function exportCosts(history: History, filters: Question<'token-usage'>): Promise<void> {
  const choice = await vscode.window.showQuickPick(
    (['csv', 'json'] as const).flatMap((format) =>
      BREAKDOWNS.map((by) => ({ label: `${format.toUpperCase()} by ${by}`, format, by })),
    ),
    { placeHolder: 'Choose what to export. The filters of the dashboard apply' },
  );
  const destination = choice && (await askWhereToSave(`opencode costs by ${choice.by}`, choice.format));
  if (!choice || !destination) return;
  const answer = await history.ask('token-usage', { ...filters, by: choice.by });
  if (choice.format === 'json') return saveAndTell(destination, `${JSON.stringify(answer, null, 2)}\n`);
  const hasTitles = choice.by === 'session';
  const kinds = TOKEN_KINDS.map(([kind]) => kind);
  const usd = (amount: number): number => Number(amount.toFixed(8));
  const rows = answer.groups.map((group) => [
    ...(hasTitles ? [group.key, group.label] : [group.key]),
    ...[usd(group.cost), usd(group.estimated), group.requests, group.unpriced, ...kinds.map((kind) => group[kind])],
  ]);
  const heading = [
    choice.by,
    ...(hasTitles ? ['title'] : []),
    'recordedUsd',
    'estimatedUsd',
    'requests',
    'unpricedRequests',
    ...kinds,
  ];
  await saveAndTell(destination, toCsv([heading, ...rows]));
}
