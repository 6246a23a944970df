import * as z from 'zod';
import type { Listing } from '../../opencode/listing';
import { distinct, entryOf, groupBy } from '../../shared/collections';
import { DAY, startOfDay } from '../../shared/format';
import { tokensOf } from '../../shared/usage';
import { defineQuery } from '../query';
import type { Period } from '../scope';
import {
  breakDown,
  type Cell,
  cellsOf,
  countSessions,
  dearestFirst,
  groupSchema,
  keyOf,
  periodKey,
  type PeriodUnit,
  periodUnitSchema,
  reconcile,
  reconciliationSchema,
  totalOf,
  usageFor,
} from './breakdown';
import type { Account } from './ledger';
import { usageFilters } from './selection';
import { totalsSchema } from './totals';

const SESSIONS_PER_RANKING = 50;
const MAX_PERIODS = 4000;

const sessionCostSchema = totalsSchema.extend({
  id: z.string(),
  title: z.string(),
  project: z.string(),
  subagentCost: z.number().describe('The part of `cost` that its subagents recorded'),
});

const choicesSchema = z.record(z.enum(['project', 'provider', 'model', 'agent']), z.array(z.string()));

export type SessionCost = z.infer<typeof sessionCostSchema>;

/** The dearest sessions and those with most tokens. Subagents count under the session that started them. */
function notableSessions(cells: Cell[], listing: Listing): SessionCost[] {
  const rows = [...groupBy(cells, ({ session }) => listing.topOf(session))].map(([top, own]) => ({
    top,
    own,
    totals: totalOf(own),
  }));
  const dearest = rows.toSorted((a, b) => dearestFirst(a.totals, b.totals));
  const largest = rows.toSorted((a, b) => tokensOf(b.totals) - tokensOf(a.totals));
  return distinct([dearest, largest].flatMap((ranking) => ranking.slice(0, SESSIONS_PER_RANKING))).map(
    ({ top, own, totals }) => ({
      id: top.id,
      title: top.title,
      project: listing.projectName(top),
      subagentCost: totalOf(own.filter(({ session }) => session !== top)).cost,
      ...totals,
    }),
  );
}

/** The same number of days, just before. */
function periodBefore({ from, to }: Period): Period {
  const days = Math.max(1, Math.round((Math.min(to, startOfDay(Date.now(), 1)) - from) / DAY));
  return { from: startOfDay(from, -days) + (from - startOfDay(from)), to: from };
}

/** Quiet days too, so that a chart's axis is even. */
function everyPeriod({ from, to }: Period, cells: Cell[], unit: PeriodUnit): string[] {
  const times = cells.map(({ first }) => first.time);
  const start = from || times.reduce((a, b) => Math.min(a, b), Date.now());
  const end = Math.min(
    to - 1,
    times.reduce((a, b) => Math.max(a, b), Date.now()),
  );
  const keys = new Set(times.map((time) => periodKey(time, unit)));
  for (
    let day = startOfDay(end), count = 0;
    day >= startOfDay(start) && count < MAX_PERIODS;
    day = startOfDay(day, -1), count++
  )
    keys.add(periodKey(day, unit));
  return [...keys].sort();
}

const choicesByLedger = new WeakMap<Account[], z.infer<typeof choicesSchema>>();

function choicesIn(accounts: Account[], listing: Listing): z.infer<typeof choicesSchema> {
  return entryOf(choicesByLedger, accounts, () => {
    const names = (field: 'provider' | 'model' | 'agent'): string[] => {
      const found = new Set<string>();
      for (const { requests } of accounts) for (const request of requests) found.add(request[field]);
      return [...found].sort();
    };
    const project = distinct(accounts.map(({ session }) => listing.projectName(session))).sort();
    return { project, provider: names('provider'), model: names('model'), agent: names('agent') };
  });
}

export const costDashboard = defineQuery({
  description: 'Everything that the cost dashboard shows of requests',
  input: usageFilters.extend({ unit: periodUnitSchema, stack: z.enum(['model', 'project', 'agent']) }),
  output: z.object({
    total: totalsSchema,
    previous: totalsSchema.optional().describe('The period before, if this one has a start'),
    periods: z.array(z.string()),
    byPeriod: z.array(groupSchema),
    series: z.array(groupSchema.extend({ periods: z.array(groupSchema) })),
    requestsByHour: z.array(z.array(z.number())).describe('By weekday from Monday, then by local hour'),
    sessions: z.array(sessionCostSchema).describe('The dearest, and those with the most tokens'),
    sessionCount: z.number(),
    reconciliation: reconciliationSchema,
    choices: choicesSchema,
  }),

  async run({ unit, stack, ...filters }, context) {
    const { listing } = context;
    const usage = await usageFor(context, filters);
    const { period } = usage.selection;
    const cells = cellsOf(usage);
    const stacks = groupBy(cells, (cell) => keyOf(cell, stack, listing));
    const requestsByHour = Array.from({ length: 7 }, () => new Array<number>(24).fill(0));
    for (const { first, totals } of cells) {
      const date = new Date(first.time);
      const hours = requestsByHour[(date.getDay() + 6) % 7] as number[];
      hours[date.getHours()] = (hours[date.getHours()] ?? 0) + totals.requests;
    }

    return {
      total: totalOf(cells),
      previous:
        period.from > 0
          ? totalOf(cellsOf({ ...usage, selection: { ...usage.selection, period: periodBefore(period) } }))
          : undefined,
      periods: everyPeriod(period, cells, unit),
      byPeriod: breakDown(cells, unit, listing),
      series: breakDown(cells, stack, listing).map((group) => ({
        ...group,
        periods: breakDown(stacks.get(group.key) ?? [], unit, listing),
      })),
      requestsByHour,
      sessions: notableSessions(cells, listing),
      sessionCount: countSessions(cells, listing),
      reconciliation: reconcile(usage),
      choices: choicesIn(usage.accounts, listing),
    };
  },
});
