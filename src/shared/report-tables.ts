import type { SessionLink } from './links';

export interface ReportColumn<Row> {
  name: string;
  /** What it sorts by, and what it shows unless `format` is given. */
  value(this: void, row: Row): string | number;
  format?(this: void, value: number): string;
  link?(this: void, row: Row): SessionLink;
  /** A path, a command or a hash. */
  isCode?: boolean;
  isAlert?: boolean;
}

/** A table that reads the same in the editor, the terminal and an exported page. */
export interface ReportTable<Row = unknown> {
  title: string;
  whenEmpty: string;
  rows: Row[];
  columns: ReportColumn<Row>[];
}

export function reportTable<Row>(rows: Row[], rest: Omit<ReportTable<NoInfer<Row>>, 'rows'>): ReportTable {
  return { rows, ...rest };
}

export function cellText<Row>({ value, format }: ReportColumn<Row>, row: Row): string {
  const own = value(row);
  return format && typeof own === 'number' ? format(own) : String(own);
}
