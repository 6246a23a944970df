import stringWidth from 'string-width';
import { printable } from '../../opencode/printable';
import { formatCount, oneLine } from '../../shared/format';
import { styled } from '../terminal';

/** A heading that starts with `>` makes its column right-aligned. */
export type Columns<Row> = Record<string, (row: Row) => string>;

export interface Column<Row> {
  heading: string;
  isNumber?: boolean;
  cell(this: void, row: Row): string;
}

export function table<Row>(rows: Row[], columns: Columns<Row>, footer?: Row): string {
  const listed = Object.entries(columns).map(([name, cell]) => ({
    heading: name.replace('>', ''),
    isNumber: name.startsWith('>'),
    cell,
  }));
  return grid(rows, listed, { footer });
}

/** Cells are cut to one line of `length` characters. A column with nothing in it is left out, unless `keepsEmpty`. */
export function grid<Row>(
  rows: Row[],
  columns: Column<Row>[],
  { footer, length = 120, keepsEmpty }: { footer?: Row; length?: number; keepsEmpty?: boolean },
): string {
  const asCell = (text: string): string => printable(oneLine(text, length));
  const headings = columns.map(({ heading }) => asCell(heading));
  const body = [...rows, ...(footer ? [footer] : [])].map((row) => columns.map(({ cell }) => asCell(cell(row))));
  const shown = [...headings.keys()].filter((column) => keepsEmpty || body.some((cells) => cells[column]));
  const lines = [headings, ...body];
  const widths = headings.map((_, column) =>
    lines.reduce((most, cells) => Math.max(most, stringWidth(cells[column] ?? '')), 0),
  );

  return lines
    .map((cells, index) => {
      const padded = shown.map((column) => {
        const cell = cells[column] ?? '';
        const padding = ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
        return columns[column]?.isNumber ? padding + cell : cell + padding;
      });
      const line = padded.join('  ').trimEnd();
      return index === 0 || (footer && index === lines.length - 1) ? styled('bold', line) : line;
    })
    .join('\n');
}

/** A line that says how to get the rows beyond the limit, if there are any. */
export function limitNote(shown: number, total: number): string {
  if (total <= shown) return '';
  return `\n${styled('dim', `${formatCount(shown)} of ${formatCount(total)}. Add --limit 0 for all.`)}`;
}

/** A table, or what to say instead when it is empty. */
export function listing<Row>(rows: Row[], total: number, whenEmpty: string, columns: Columns<Row>): string {
  return rows.length === 0 ? whenEmpty : table(rows, columns) + limitNote(rows.length, total);
}
