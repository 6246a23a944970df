// What the user has chosen to see, and the questions that it makes.
import type { Question } from '../../src/queries/catalogue';
import type { PeriodUnit } from '../../src/queries/usage/breakdown';
import { formatDay, startOfDay } from '../../src/shared/format';

export const RANGES = [
  ['1', 'Today'],
  ['7', 'Last 7 days'],
  ['30', 'Last 30 days'],
  ['90', 'Last 90 days'],
  ['month', 'This month'],
  ['all', 'All time'],
  ['custom', 'Between dates'],
] as const;

export type Measure = 'cost' | 'estimated' | 'tokens';

export interface Choices {
  range: (typeof RANGES)[number][0];
  /** Local days, both included. */
  from?: string;
  to?: string;
  project?: string;
  provider?: string;
  model?: string;
  agent?: string;
  unit: PeriodUnit;
  stack: 'model' | 'project' | 'agent';
  /** Until chosen, the first that has anything to show. */
  measure?: Measure;
  sessionId?: string;
}

export const FIRST_CHOICES: Choices = { range: '30', unit: 'day', stack: 'model' };

const midnightOf = (day: string): number => new Date(`${day}T00:00`).getTime();
const daysAfter = (day: string, days: number): string => formatDay(startOfDay(midnightOf(day), days));

export function filtersOf({
  range,
  from,
  to,
  project,
  provider,
  model,
  agent,
}: Choices): Question<'daily-token-usage'> {
  const names = { project, provider, model, agent };
  if (range === 'all') return names;
  if (range === 'month') return { ...names, after: 'this month' };
  if (range !== 'custom') return { ...names, days: Number(range) };
  const [first, last] = from && to && from > to ? [to, from] : [from, to];
  return { ...names, after: first || undefined, before: last ? daysAfter(last, 1) : undefined };
}

/** One bar of the chart, as a range of its own. */
export function zoomedTo(period: string, unit: PeriodUnit): Partial<Choices> {
  const from = unit === 'month' ? `${period}-01` : period;
  const start = new Date(midnightOf(from));
  const days = { day: 1, week: 7, month: new Date(start.getFullYear(), start.getMonth() + 1, 0).getDate() }[unit];
  return { range: 'custom', from, to: daysAfter(from, days - 1), unit: 'day' };
}
