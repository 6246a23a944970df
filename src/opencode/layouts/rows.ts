// What the readers of every layout share: the size limit, bad rows, and usage.
import { type Fields, fields, isFields, number, parseJson } from '../json-values';
import type { Part, SkippedRow, StoredSession, Usage } from '../model';

export const MAX_ROW_BYTES = 64 * 2 ** 20;

/** A row's JSON, or null past `limit`. `octet_length` loads nothing, and single rows reach hundreds of megabytes. */
export function boundedData(limit: number = MAX_ROW_BYTES): string {
  return `CASE WHEN octet_length(data) <= ${limit} THEN CAST(data AS TEXT) END`;
}

export function skippedRow(id: string, { source }: Pick<StoredSession, 'source'>, reason: string): SkippedRow {
  return { type: 'skipped', id, source, reason };
}

/** A row's fields, or the reason to skip it. `json` is null for a row over the limit. */
export function decodeRow(json: string | null): Fields | string {
  if (json === null) return `larger than ${MAX_ROW_BYTES / 2 ** 20} MB`;
  const value = parseJson(json);
  return isFields(value) ? value : 'malformed';
}

export function unknownPart(name: string, data: Fields): Part {
  return { type: 'unknown', name, json: JSON.stringify(data, null, 2) };
}

/** Undefined where a request recorded nothing, and 'malformed' where it recorded something other than amounts. */
export function readUsage(data: Fields): Usage | 'malformed' | undefined {
  if (data.cost == null && data.tokens == null) return undefined;
  const tokens = fields(data.tokens);
  const cache = fields(tokens.cache);
  const amount = (value: unknown): number => number(value ?? 0) ?? NaN;
  const usage = {
    cost: amount(data.cost),
    input: amount(tokens.input),
    output: amount(tokens.output),
    reasoning: amount(tokens.reasoning),
    cacheRead: amount(cache.read),
    cacheWrite: amount(cache.write),
  };
  const sum = usage.cost + usage.input + usage.output + usage.reasoning + usage.cacheRead + usage.cacheWrite;
  return Number.isNaN(sum) || !isFields(data.tokens ?? {}) ? 'malformed' : usage;
}
