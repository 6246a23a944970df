import * as z from 'zod';
import { distinct } from '../../shared/collections';
import type { Context } from '../context';
import { defineQuery } from '../query';
import { limited, limitField } from '../scope';
import {
  breakDown,
  type Cell,
  cellsOf,
  dimensionSchema,
  groupSchema,
  reconcile,
  reconciliationSchema,
  totalOf,
  type Usage,
  usageFor,
} from './breakdown';
import { usageFilters } from './selection';
import { totalsSchema } from './totals';

/** A mistyped name must not pass for a model that cost nothing. */
function checkedCells(context: Context, usage: Usage): Cell[] {
  const cells = cellsOf(usage);
  const requests =
    cells.length > 0 || usage.selection.takesEveryModel ? [] : usage.accounts.flatMap((account) => account.requests);
  if (
    requests.length > 0 &&
    !requests.some(({ provider, model, agent }) => usage.selection.hasModel(provider, model, agent))
  ) {
    const names = (values: string[]): string => distinct(values).slice(0, 12).join(', ');
    const [models, agents] = [
      requests.map(({ provider, model }) => `${provider}/${model}`),
      requests.map(({ agent }) => agent),
    ];
    context.warn(`No request has that provider, model and agent. Models: ${names(models)}. Agents: ${names(agents)}.`);
  }
  return cells;
}

export const tokenUsage = defineQuery({
  description: 'Cost and tokens, with each request counted once',
  argument: 'sessionId',
  examples: ['--days 7 --by project', '--after 2026-12-01 --before 2027-01-01 --by session', 'ses_…'],
  input: usageFilters.extend({
    by: dimensionSchema.default('model').describe('What to break the total down by'),
    limit: limitField(0),
  }),
  output: z.object({
    total: totalsSchema,
    by: dimensionSchema,
    groups: z.array(groupSchema),
    reconciliation: reconciliationSchema,
  }),

  async run({ by, limit, ...filters }, context) {
    const usage = await usageFor(context, filters);
    const cells = checkedCells(context, usage);
    return {
      total: totalOf(cells),
      by,
      groups: limited(breakDown(cells, by, context.listing), limit),
      reconciliation: reconcile(usage),
    };
  },
});

export const dailyTokenUsage = defineQuery({
  description: 'Cost and tokens for each local day',
  examples: ['--days 30', '--project . --json'],
  input: usageFilters,
  output: z.object({ total: totalsSchema, days: z.array(groupSchema) }),

  async run(filters, context) {
    const cells = checkedCells(context, await usageFor(context, filters));
    return { total: totalOf(cells), days: breakDown(cells, 'day', context.listing) };
  },
});
