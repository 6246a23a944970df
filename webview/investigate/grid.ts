import { html, type TemplateResult } from 'lit';
import { CELL_LENGTH, type Results } from '../../src/shared/investigation';
import { type Column, dataTable } from '../shared/data-table';
import { link } from '../shared/element';
import { host } from './connection';

const ROWS_AT_FIRST = 200;
const SESSION_ID = /^ses_[\w-]+$/;

export function resultGrid({ columns: names, rows }: Results['sql']): TemplateResult {
  if (rows.length === 0) return html`<p class="empty muted">The statement gave no rows.</p>`;
  const messageColumn = names.indexOf('message_id');

  const show = (row: number, column: number): unknown => {
    const value = rows[row]?.[column] ?? null;
    if (value === null) return html`<i class="muted">NULL</i>`;
    if (typeof value === 'number') return value;
    if (SESSION_ID.test(value)) {
      // A message is never in its session's parent.
      const messageId = names[column] === 'parent_id' ? undefined : rows[row]?.[messageColumn]?.toString();
      return html`<span class="id">${link(value, () => host.openSession({ sessionId: value, messageId }))}</span>`;
    }
    const isCut = value.length >= CELL_LENGTH - 1 && value.endsWith('…');
    return html`<span class=${value.length > 40 ? 'long' : 'id'}>${value}</span
      >${isCut ? link('Open', () => host.openCell(row, column)) : ''}`;
  };

  const columns = names.map((name, column): Column<number> => {
    const isNumber = rows.every((row) => typeof row[column] !== 'string');
    return {
      // The table tells its columns apart by name.
      name: names.indexOf(name) === column && name ? name : `${name} (${column + 1})`,
      value: (row) => (isNumber ? (rows[row]?.[column] ?? -Number.MAX_VALUE) : String(rows[row]?.[column] ?? '')),
      show: (row) => show(row, column),
    };
  });
  return dataTable({ label: 'Results', rows: [...rows.keys()], columns, rowsAtFirst: ROWS_AT_FIRST });
}
