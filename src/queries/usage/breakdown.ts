// Every figure is a sum of the same cells, so every breakdown adds up to its total.
import * as z from 'zod';
import type { Request } from '../../cache/indexes/usage';
import type { Listing } from '../../opencode/listing';
import type { Session } from '../../opencode/model';
import { distinct, entryOf, sumOf } from '../../shared/collections';
import { formatDay, startOfDay } from '../../shared/format';
import { tokensOf } from '../../shared/usage';
import type { Context } from '../context';
import { isWithin } from '../scope';
import { type Estimator, estimator } from './estimates';
import { type Account, ledgerOf } from './ledger';
import { isSelected, select, type Selection, type UsageFilters } from './selection';
import { addRequest, addTo, noTotals, type Totals, totalsSchema } from './totals';

export const periodUnitSchema = z.enum(['day', 'week', 'month']);
export const dimensionSchema = z.enum([
  ...periodUnitSchema.options,
  'model',
  'provider',
  'agent',
  'project',
  'session',
]);
export const groupSchema = totalsSchema.extend({ key: z.string(), label: z.string() });
export const reconciliationSchema = z.object({
  forkCopies: z.number().describe('USD left out because forks repeat it; 1.x counts it again'),
  compactions: z.number().describe('USD included; `opencode stats` in 2.x leaves it out'),
  unattributed: z
    .number()
    .describe('USD in 2.x session totals but in no message: titles, reverted turns. Not in the total'),
});

export type PeriodUnit = z.infer<typeof periodUnitSchema>;
export type Dimension = z.infer<typeof dimensionSchema>;
export type Group = z.infer<typeof groupSchema>;

/** Every time zone is a whole number of quarter hours from UTC, so one never spans two local hours. */
const QUARTER_HOUR = 15 * 60_000;

/** Consecutive requests of one session, model, agent and quarter hour. */
export interface Cell {
  session: Session;
  first: Request;
  lastAt: number;
  totals: Totals;
}

export interface Usage {
  accounts: Account[];
  selection: Selection;
  estimate: Estimator;
}

export async function usageFor(context: Context, filters: UsageFilters): Promise<Usage> {
  const [selection, accounts, estimate] = await Promise.all([
    select(context, filters),
    context.useIndex('usage', ledgerOf),
    estimator(context, filters.prices),
  ]);
  warnOfUnknownNames(context, accounts, selection);
  return { accounts, selection, estimate };
}

/** A mistyped name must not pass for a model that cost nothing. */
function warnOfUnknownNames(context: Context, accounts: Account[], selection: Selection): void {
  const fits = ({ provider, model, agent }: Request): boolean => selection.hasModel(provider, model, agent);
  if (selection.takesEveryModel || accounts.some(({ requests }) => requests.some(fits))) return;
  const all = accounts.flatMap(({ requests }) => requests);
  if (all.length === 0) return;
  const names = (nameOf: (request: Request) => string): string => distinct(all.map(nameOf)).slice(0, 12).join(', ');
  const [models, agents] = [names(({ provider, model }) => `${provider}/${model}`), names(({ agent }) => agent)];
  context.warn(`No request has that provider, model and agent. Models: ${models}. Agents: ${agents}.`);
}

function belongTogether(a: Request, b: Request): boolean {
  return (
    Math.floor(a.time / QUARTER_HOUR) === Math.floor(b.time / QUARTER_HOUR) &&
    a.model === b.model &&
    a.agent === b.agent &&
    a.provider === b.provider
  );
}

export function cellsOf({ accounts, selection, estimate }: Usage): Cell[] {
  const cells: Cell[] = [];
  for (const { session, requests } of accounts) {
    if (!selection.hasSession(session)) continue;
    let cell: Cell | undefined;
    for (const request of requests) {
      if (!isWithin(selection.period, request.time)) continue;
      if (!cell || !belongTogether(cell.first, request)) {
        if (!selection.hasModel(request.provider, request.model, request.agent)) continue;
        cells.push((cell = { session, first: request, lastAt: request.time, totals: noTotals() }));
      }
      addRequest(cell.totals, request, estimate(request, session));
      cell.lastAt = Math.max(cell.lastAt, request.time);
    }
  }
  return cells;
}

export function totalOf(cells: Cell[]): Totals {
  return cells.reduce((sum, { totals }) => addTo(sum, totals), noTotals());
}

/** Subagents count as the session that started them. */
export function countSessions(cells: Cell[], listing: Listing): number {
  return new Set(cells.map(({ session }) => listing.topOf(session))).size;
}

export function countDays(cells: Cell[]): number {
  return new Set(cells.map(({ first }) => periodKey(first.time, 'day'))).size;
}

/** The local day, the Monday of its week, or its month. */
export function periodKey(time: number, unit: PeriodUnit): string {
  if (unit === 'week') return formatDay(startOfDay(time, -((new Date(time).getDay() + 6) % 7)));
  return unit === 'day' ? formatDay(time) : formatDay(time).slice(0, -3);
}

export function keyOf({ session, first }: Cell, dimension: Dimension, listing: Listing): string {
  if (dimension === 'session') return session.id;
  if (dimension === 'project') return listing.projectName(session);
  if (dimension === 'model') return `${first.provider}/${first.model}`;
  return dimension === 'provider' || dimension === 'agent' ? first[dimension] : periodKey(first.time, dimension);
}

export function dearestFirst(a: Totals, b: Totals): number {
  return b.cost + b.estimated - a.cost - a.estimated || tokensOf(b) - tokensOf(a);
}

/** Periods in order of time, anything else dearest first. */
export function breakDown(cells: Cell[], dimension: Dimension, listing: Listing): Group[] {
  const sums = new Map<string, Totals>();
  for (const cell of cells) addTo(entryOf(sums, keyOf(cell, dimension, listing), noTotals), cell.totals);
  const groups = [...sums].map(([key, totals]) => ({
    key,
    label: (dimension === 'session' && listing.byId.get(key)?.title) || key,
    ...totals,
  }));
  const isPeriod = (periodUnitSchema.options as string[]).includes(dimension);
  return groups.sort(isPeriod ? (a, b) => (a.key < b.key ? -1 : 1) : dearestFirst);
}

export function reconcile({ accounts, selection }: Usage): z.infer<typeof reconciliationSchema> {
  const chosen = accounts.filter(({ session }) => selection.hasSession(session));
  const costOf = (requests: Request[], test: (request: Request) => boolean): number =>
    sumOf(requests, (request) => (test(request) && isSelected(selection, request) ? request.cost : 0));
  // It has no model and no time of its own, so it goes by the session's last update.
  const dated = chosen.filter(
    ({ session }) => selection.takesEveryModel && isWithin(selection.period, session.updatedAt),
  );
  return {
    forkCopies: sumOf(chosen, ({ copies }) => costOf(copies, () => true)),
    compactions: sumOf(chosen, ({ requests }) => costOf(requests, ({ isCompaction }) => isCompaction)),
    unattributed: sumOf(dated, ({ unattributed }) => unattributed),
  };
}
