import stringWidth from 'string-width';
import { formatCount, oneLine } from '../../shared/format';
import { printable, styled } from '../terminal';

/** A heading that starts with `>` makes its column right-aligned. */
export type Columns<Row> = Record<string, (row: Row) => string>;

export function table<Row>(rows: Row[], columns: Columns<Row>, footer?: Row): string {
  const headings = Object.keys(columns);
  const cellsOf = (row: Row): string[] => Object.values(columns).map((cell) => printable(oneLine(cell(row), 120)));
  const body = [...rows, ...(footer ? [footer] : [])].map(cellsOf);
  const shown = [...headings.keys()].filter((column) => body.some((cells) => cells[column]));
  const lines = [headings.map((heading) => heading.replace('>', '')), ...body];
  const widths = headings.map((_, column) =>
    lines.reduce((most, cells) => Math.max(most, stringWidth(cells[column] ?? '')), 0),
  );

  return lines
    .map((cells, index) => {
      const padded = shown.map((column) => {
        const cell = cells[column] ?? '';
        const padding = ' '.repeat((widths[column] ?? 0) - stringWidth(cell));
        return headings[column]?.startsWith('>') ? padding + cell : cell + padding;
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
