import type { Facts, HistoryOptions } from './generator';

export interface Measurement {
  name: string;
  value: number;
  unit: 'ms' | 'MB' | '%';
  /** The most that it should be on the heavy history. */
  target?: number;
}

export interface Subject {
  dataDir: string;
  layout: HistoryOptions['layout'];
  /** Empty until the first suite that needs it fills it. */
  cacheDir: string;
  facts: Facts;
}

export const ms = (name: string, value: number, target?: number): Measurement => ({ name, value, unit: 'ms', target });
export const megabytes = (name: string, value: number, target?: number): Measurement => ({
  name,
  value,
  unit: 'MB',
  target,
});

export const percent = (name: string, value: number, target?: number): Measurement => ({
  name,
  value,
  unit: '%',
  target,
});

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]!;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function each<Item, Value>(items: Item[], work: (item: Item) => Value | Promise<Value>): Promise<Value[]> {
  const values: Value[] = [];
  for (const item of items) values.push(await work(item));
  return values;
}

export async function median(runs: number, measure: (run: number) => number | Promise<number>): Promise<number> {
  return quantile(await each([...Array(runs).keys()], measure), 0.5);
}

/** Every state of the search box while rare words, common words, phrases, identifiers and filters are typed. */
export function keystrokes({ rareWords, commonWords, phrases, identifiers }: Facts, count: number): string[] {
  const typed = (start: string, words: string[], end = '') =>
    words
      .slice(0, count)
      .flatMap((word) =>
        [...word].map(
          (_, index) => start + (word + end).slice(0, index + 1 + (index === word.length - 1 ? end.length : 0)),
        ),
      );
  return [
    ...[rareWords, commonWords, identifiers].flatMap((words) => typed('', words)),
    ...typed('"', phrases, '"'),
    ...typed('role:user after:90d ', commonWords),
    ...typed('project:shop is:error ', rareWords),
  ].filter((text) => /\w$|"$/.test(text) && text !== '"');
}
