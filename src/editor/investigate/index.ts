import * as vscode from 'vscode';
import { auditDocument } from '../../queries/audit/documents';
import { AUDIT_FORMATS } from '../../shared/audit-tables';
import { toCsv } from '../../shared/csv';
import { clip } from '../../shared/format';
import { CELL_LENGTH, type Results } from '../../shared/investigation';
import { registerCommands } from '../commands';
import type { History } from '../history';
import { askWhereToSave, saveAndTell } from '../save-file';
import { InvestigationPanel } from './panel';
import { registerSqlConsole } from './sql-console';

const LARGEST_SESSIONS = 200;

async function exportRows({ columns, rows }: Results['sql'], format: string): Promise<void> {
  const isCsv = format === 'csv';
  const file = await askWhereToSave('opencode sql', isCsv ? 'csv' : 'json');
  if (file) await saveAndTell(file, isCsv ? toCsv([columns, ...rows]) : `${JSON.stringify({ columns, rows })}\n`);
}

async function exportAudit(audit: Results['audit'], wanted: string): Promise<void> {
  const format = AUDIT_FORMATS.find((known) => known === wanted) ?? 'html';
  const file = await askWhereToSave(format === 'csv' ? 'opencode timeline' : 'opencode audit', format);
  if (file) await saveAndTell(file, auditDocument(audit, format));
}

async function openCell({ rows }: Results['sql'], row: number, column: number): Promise<void> {
  const content = String(rows[row]?.[column] ?? '');
  const language = /^[{[]/.test(content) ? 'json' : 'plaintext';
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content, language }));
}

function withShortCells(result: Results['sql']): Results['sql'] {
  const rows = result.rows.map((row) => row.map((cell) => (typeof cell === 'string' ? clip(cell, CELL_LENGTH) : cell)));
  return { ...result, rows };
}

/** The SQL console, the audit and the storage report. */
export function registerInvestigation(history: History, extensionUri: vscode.Uri): vscode.Disposable {
  const common = { history, extensionUri };
  const sql = new InvestigationPanel({ ...common, kind: 'sql', shorten: withShortCells, export: exportRows, openCell });
  const audit = new InvestigationPanel({ ...common, kind: 'audit', export: exportAudit });
  const storage = new InvestigationPanel({ ...common, kind: 'storage' });
  const subject = (): string => history.other?.path ?? 'Your own history';
  return vscode.Disposable.from(
    ...[sql, audit, storage],
    registerSqlConsole((statement) => sql.show({ statement }, statement, 'beside')),
    registerCommands({
      showAudit: () => audit.show({}, subject()),
      showStorage: () => storage.show({ limit: LARGEST_SESSIONS }, subject()),
    }),
  );
}
