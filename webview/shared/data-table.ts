import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { formatCount } from '../../src/shared/format';
import { icon, link, PageElement } from './element';

const ROWS_AT_FIRST = 10;
const MORE_ROWS = 200;

export interface Column<Row> {
  name: string;
  /** What it sorts by. Numbers are right-aligned, and sort largest first. */
  value(row: Row): string | number;
  show?(row: Row): unknown;
}

export interface Table<Row> {
  label: string;
  rows: Row[];
  columns: (Column<Row> | false)[];
  rowsAtFirst?: number;
}

/** A table that sorts by any column. Until then, rows keep the order that they came in. */
@customElement('lens-table')
export class DataTable<Row> extends PageElement {
  @property({ attribute: false }) table!: Table<Row>;
  @state() private sort: { name: string; isDescending: boolean } | undefined;
  @state() private extraRows = 0;

  protected override render(): TemplateResult {
    const { label, rows, rowsAtFirst = ROWS_AT_FIRST } = this.table;
    const columns = this.table.columns.filter((column) => column !== false);
    const isNumber = (column: Column<Row>): boolean =>
      rows[0] !== undefined && typeof column.value(rows[0]) === 'number';
    const shown = this.#sorted(columns).slice(0, rowsAtFirst + this.extraRows);
    const cells = (row: Row): unknown =>
      columns.map(
        (column) =>
          html`<td class=${isNumber(column) ? 'number' : ''}>
            ${column.show ? column.show(row) : column.value(row)}
          </td>`,
      );
    const rest = rows.length - shown.length;
    return html`<div class="table">
        <table aria-label=${label}>
          <thead>
            <tr>
              ${columns.map((column) => this.#heading(column.name, isNumber(column)))}
            </tr>
          </thead>
          <tbody>
            ${shown.map(
              (row) =>
                html`<tr>
                  ${cells(row)}
                </tr>`,
            )}
          </tbody>
        </table>
      </div>
      ${rest > 0 ? html`<p class="more">${link(`Show ${formatCount(Math.min(rest, MORE_ROWS))} More`, () => (this.extraRows += MORE_ROWS))}</p>` : nothing}`;
  }

  #heading(name: string, isNumber: boolean): TemplateResult {
    const isDescending = this.sort?.name === name ? this.sort.isDescending : undefined;
    const order = isDescending === undefined ? nothing : isDescending ? 'descending' : 'ascending';
    return html`<th scope="col" class=${isNumber ? 'number' : ''} aria-sort=${order}>
      <button
        @click=${() => (this.sort = { name, isDescending: isDescending === undefined ? isNumber : !isDescending })}
      >
        ${name}${isDescending === undefined ? nothing : icon(isDescending ? 'arrow-small-down' : 'arrow-small-up')}
      </button>
    </th>`;
  }

  #sorted(columns: Column<Row>[]): Row[] {
    const column = columns.find(({ name }) => name === this.sort?.name);
    if (!column) return this.table.rows;
    const direction = this.sort?.isDescending ? -1 : 1;
    // Each value is worked out once, since a table can have 100,000 rows.
    return this.table.rows
      .map((row) => [column.value(row), row] as const)
      .sort(
        ([a], [b]) =>
          direction * (typeof a === 'number' && typeof b === 'number' ? a - b : String(a).localeCompare(String(b))),
      )
      .map(([, row]) => row);
  }
}

export function dataTable<Row>(table: Table<Row>): TemplateResult {
  return html`<lens-table .table=${table}></lens-table>`;
}
