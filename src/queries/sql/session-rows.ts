import { copyMark } from '../../cache/fork-copies';
import { skippedRowsOf } from '../../opencode/content';
import { fields } from '../../opencode/json-values';
import type { Message, Session, SkippedRow } from '../../opencode/model';
import type { Reader } from '../../opencode/reader';
import { withoutSecrets } from '../audit/masking';
import type { Projection } from './projection';
import { CONTENT_VIEWS } from './views';

/** A row as a JSON array, and its copy mark if it should count once. */
export type MarkedRow = [json: string, copyMark: number];

export interface RowsJob {
  sessions: Session[];
  projection: Projection;
  knownSecrets: string[];
}

export interface RowsResult {
  rows: MarkedRow[][];
  skipped: SkippedRow[];
  failures: string[];
}

/** Secrets are masked before the statement sees them, since `substr` or `hex` would hide one from a later check. */
export async function rowsOf(
  messages: Message[],
  { projection, knownSecrets }: Omit<RowsJob, 'sessions'>,
): Promise<MarkedRow[]> {
  const { view, columns, dataFields, needsText } = projection;
  const definition = CONTENT_VIEWS[view];
  const rows = definition.rowsOf(needsText ? await withoutSecrets(messages, knownSecrets) : messages);
  const values = rows.map(([message, row]) =>
    columns.map((name) => {
      const value = definition.columns[name]?.(row, message);
      return name === 'data' && dataFields
        ? Object.fromEntries(dataFields.map((field) => [field, fields(value)[field]]))
        : value;
    }),
  );
  // Paths are the only free text in an outline.
  const safe = view === 'file_touches' ? await withoutSecrets(values, knownSecrets) : values;
  return rows.map(([message], index) => [JSON.stringify(safe[index]), definition.countsOnce ? copyMark(message) : 0]);
}

export async function readRows(job: RowsJob, reader: Reader): Promise<RowsResult> {
  const result: RowsResult = { rows: [], skipped: [], failures: [] };
  for await (const { messages, failure } of reader.each(job.sessions, 'content')) {
    if (failure) result.failures.push(failure);
    result.skipped.push(...skippedRowsOf(messages));
    result.rows.push(await rowsOf(messages, job));
  }
  return result;
}
