import { html, nothing, type TemplateResult } from 'lit';
import { formatCount } from '../../src/shared/format';
import { cellText, type ReportColumn, type ReportTable } from '../../src/shared/report-tables';
import { dataTable } from '../shared/data-table';
import { link } from '../shared/element';
import { host } from './connection';

function cell(column: ReportColumn<unknown>, row: unknown): unknown {
  const text = cellText(column, row);
  const place = column.link?.(row);
  if (place) return link(text, () => host.openSession(place));
  const style = column.isCode ? 'code long' : column.isAlert ? 'bad' : '';
  return html`<span class=${style}>${text}</span>`;
}

export function tableCard(table: ReportTable, rowsAtFirst?: number, controls: unknown = nothing): TemplateResult {
  const { title, rows, whenEmpty } = table;
  const columns = table.columns
    .filter((column) => rows.some((row) => column.value(row) !== ''))
    .map((column) => ({ name: column.name, value: column.value, show: (row: unknown) => cell(column, row) }));
  return html`<section class="card">
    <div class="heading">
      <h2>${title} ${rows.length > 0 ? html`<span class="mark">${formatCount(rows.length)}</span>` : nothing}</h2>
      <div class="controls">${controls}</div>
    </div>
    ${rows.length > 0 ? dataTable({ label: title, rows, columns, rowsAtFirst }) : html`<p class="none muted">${whenEmpty}</p>`}
  </section>`;
}
