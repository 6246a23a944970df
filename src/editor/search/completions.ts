// Filters that can be picked instead of typed.
import type { FilterName } from '../../queries/search/syntax';
import { containsWords } from '../../shared/matching';
import type { History } from '../history';
import { type Row, row, separator } from './palette-items';

const DAYS = ['today', 'yesterday', '7d', '30d'];
const FILTERS: Record<FilterName, { description: string; values?: string[] }> = {
  project: { description: 'in one project' },
  role: { description: 'who said it', values: ['user', 'assistant', 'reasoning', 'tool', 'system', 'title'] },
  tool: { description: "in one tool's calls" },
  file: { description: 'in sessions that touched a file', values: [] },
  model: { description: 'with one model' },
  agent: { description: 'with one agent' },
  after: { description: 'from a date on', values: DAYS },
  before: { description: 'up to a date', values: DAYS },
  is: { description: 'failed calls and provider errors', values: ['error'] },
};
const MAX_VALUES = 30;

export function filterRows(typed: string): Row[] {
  const start = typed.trim() && `${typed.trim()} `;
  const rows = Object.entries(FILTERS).map(([name, { description }]) =>
    row('filter', `${name}:`, { description, type: { query: `${start}${name}:`, mode: 'words' } }),
  );
  return [separator('filters'), ...rows];
}

/** Values for a filter that is still being typed. None once it is whole. */
export async function completionRows(history: History, typed: string, signal: AbortSignal): Promise<Row[]> {
  const [, start = '', name = '', begun = ''] = /^((?:.*\s)?([a-z]+):)([^\s"]*)$/is.exec(typed) ?? [];
  const filter = name.toLowerCase() as FilterName;
  if (!Object.hasOwn(FILTERS, filter)) return [];
  const values =
    FILTERS[filter].values ?? (await history.ask('filter-values', { filter: filter as 'project' }, { signal })).values;
  if (values.some((value) => value.toLowerCase() === begun.toLowerCase())) return [];
  return values
    .filter((value) => containsWords(value, begun))
    .slice(0, MAX_VALUES)
    .map((value) =>
      row('filter', `${filter}:${value}`, {
        type: { query: `${start}${/\s/.test(value) ? `"${value}"` : value} `, mode: 'words' },
      }),
    );
}
