import type { AuditReport } from '../../shared/audit-report';
import { type AuditFormat, auditTables, timelineTable } from '../../shared/audit-tables';
import { toCsv } from '../../shared/csv';
import { formatUtc } from '../../shared/format';
import { cellText, type ReportColumn, type ReportTable } from '../../shared/report-tables';
import { escapeHtml, inertPage } from '../export/inert-page';

type Audit = AuditReport & { warnings: string[] };

const STYLE = `
:root { color-scheme: light dark; }
body { font: 14px/1.5 system-ui, sans-serif; margin: 2rem 1rem; }
h2 { font-size: 1.15em; margin-top: 2em; }
table { border-collapse: collapse; }
td, th { border: 1px solid #8885; padding: 0.25em 0.6em; text-align: left; vertical-align: top; }
code { font: 0.9em ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
small { display: block; }`;

function cellHtml(column: ReportColumn<unknown>, row: unknown): string {
  const text = escapeHtml(cellText(column, row));
  const { sessionId, messageId } = column.link?.(row) ?? {};
  if (sessionId) return `${text}<small>${escapeHtml(`${sessionId} ${messageId ?? ''}`)}</small>`;
  const tag = column.isCode ? 'code' : column.isAlert ? 'strong' : undefined;
  return tag && text ? `<${tag}>${text}</${tag}>` : text;
}

function tableHtml({ title, whenEmpty, rows, columns }: ReportTable): string {
  const heading = `<tr>${columns.map(({ name }) => `<th>${name}</th>`).join('')}</tr>`;
  const body = rows.map((row) => `<tr>${columns.map((column) => `<td>${cellHtml(column, row)}</td>`).join('')}</tr>`);
  return `<h2>${title}</h2>\n${rows.length > 0 ? `<table>\n${heading}\n${body.join('\n')}\n</table>` : `<p>${whenEmpty}</p>`}`;
}

function toHtml(audit: Audit): string {
  const body = [
    '<h1>OpenCode audit</h1>',
    `<p>Of ${escapeHtml(audit.sources.join(', '))}, made ${formatUtc(audit.createdAt)} UTC.</p>`,
    ...audit.warnings.map((warning) => `<p><strong>Warning:</strong> ${escapeHtml(warning)}</p>`),
    ...[...auditTables(audit), timelineTable(audit)].map(tableHtml),
  ];
  return inertPage('OpenCode audit', STYLE, `${body.join('\n')}\n`);
}

function timelineCsv({ timeline, titles }: Audit): string {
  const heading = [
    'timeUtc',
    'event',
    'speaker',
    'text',
    'outsideProject',
    'failed',
    'undone',
    'sessionId',
    'sessionTitle',
    'messageId',
  ];
  const rows = timeline.map(({ time, kind, speaker, text, outsideProject, failed, undone, sessionId, messageId }) => [
    ...[new Date(time).toJSON(), kind, speaker, text],
    ...[outsideProject, failed, undone].map(Boolean),
    ...[sessionId, titles[sessionId], messageId],
  ]);
  return toCsv([heading, ...rows]);
}

export function auditDocument(audit: Audit, format: AuditFormat): string {
  return format === 'json' ? `${JSON.stringify(audit, null, 2)}\n` : (format === 'csv' ? timelineCsv : toHtml)(audit);
}
