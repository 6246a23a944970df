import type { Answer } from '../../queries/catalogue';
import { auditTables, storageTables, timelineTable } from '../../shared/audit-tables';
import { formatBytes, formatCount, plural } from '../../shared/format';
import { cellText, type ReportTable } from '../../shared/report-tables';
import { printDocument, styled } from '../terminal';
import { type Column, grid } from './table';

const ROWS_SHOWN = 50;
const REPORT_CELL_LENGTH = 400;

function printTable({ title, whenEmpty, rows, columns }: ReportTable, shown: unknown[] = rows): string {
  const printed = columns.flatMap((column): Column<unknown>[] => [
    { heading: column.name, isNumber: Boolean(column.format), cell: (row) => cellText(column, row) },
    ...(column.link ? [{ heading: 'Id', cell: (row: unknown) => column.link?.(row).sessionId ?? '' }] : []),
  ]);
  const rest = `${formatCount(shown.length)} of ${formatCount(rows.length)}. Add --format html or --format json for all.`;
  return [
    styled('bold', title.toUpperCase()),
    rows.length > 0 ? grid(shown, printed, { length: REPORT_CELL_LENGTH }) : whenEmpty,
    ...(shown.length < rows.length ? [styled('dim', rest)] : []),
  ].join('\n');
}

export function printAudit(answer: Answer<'audit'>): string {
  if ('content' in answer) return printDocument(answer);
  return [
    ...auditTables(answer).map((table) => printTable(table, table.rows.slice(0, ROWS_SHOWN))),
    printTable(timelineTable(answer), answer.timeline.slice(-ROWS_SHOWN)),
  ].join('\n\n');
}

export function printStorage(answer: Answer<'storage'>): string {
  const total = `${formatBytes(answer.totalBytes)} in all, for ${plural(answer.sessionCount, 'session')}.`;
  return [total, ...storageTables(answer).map((table) => printTable(table))].join('\n\n');
}

export function printRows({ columns, rows }: Answer<'sql'>): string {
  const printed = columns.map((heading, index): Column<(typeof rows)[number]> => ({
    heading,
    isNumber: rows.every((row) => typeof row[index] !== 'string'),
    cell: (row) => String(row[index] ?? 'NULL'),
  }));
  return rows.length > 0 ? grid(rows, printed, { keepsEmpty: true }) : 'No rows.';
}
