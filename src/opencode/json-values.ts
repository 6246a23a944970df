// Stored JSON has changed shape between releases, so every field is read without trusting its type.
import { withinLimits } from './json-limits';

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fields(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function list(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function text(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function texts(value: unknown): string[] {
  return list(value).filter((item) => typeof item === 'string');
}

export function number(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

/** Epoch milliseconds that a `Date` can hold. */
export function instant(value: unknown): number | undefined {
  return typeof value === 'number' && Math.abs(value) <= 8.64e15 ? value : undefined;
}

/** Undefined for text that is not JSON. */
export function parseJson(json: unknown): unknown {
  try {
    return typeof json === 'string' ? JSON.parse(withinLimits(json)) : undefined;
  } catch {
    return undefined;
  }
}

/** Every string and number inside a value. */
export function leaves(value: unknown): string[] {
  const found: string[] = [];
  for (const queue = [value]; queue.length > 0;) {
    const next = queue.pop();
    if (typeof next === 'string' || typeof next === 'number') found.push(String(next));
    else if (typeof next === 'object' && next) for (const inner of Object.values(next).reverse()) queue.push(inner);
  }
  return found;
}
