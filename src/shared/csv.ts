import { stringify } from 'csv-stringify/sync';

/** No cell can become a formula. The byte order mark makes Excel read the file as UTF-8. */
export function toCsv(rows: unknown[][]): string {
  return stringify(rows, {
    bom: true,
    escape_formulas: true,
    record_delimiter: 'windows',
    quoted_match: /[\r\n;\t]/,
    cast: { boolean: String, number: (value) => ({ value: String(value), escape_formulas: false }) },
  });
}
