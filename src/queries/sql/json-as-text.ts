import { parseJson } from '../../opencode/json-values';

/** A field as text, by a key or a path such as `input.command` or `$.edits[0].path`. Null if absent, or not JSON. */
export function jsonAsText(json: unknown, path: unknown): string | null {
  let value = parseJson(json);
  for (const key of String(path).match(/[^$.[\]]+/g) ?? []) {
    value = value && typeof value === 'object' && Object.hasOwn(value, key) ? value[key as keyof object] : null;
  }
  if (value === null || value === undefined) return null;
  return typeof value === 'string' ? value : JSON.stringify(value);
}
