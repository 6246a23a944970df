import * as z from 'zod';
import { defineQuery } from '../query';
import { limited, limitField } from '../scope';
import {
  breakDown,
  cellsOf,
  dimensionSchema,
  groupSchema,
  reconcile,
  reconciliationSchema,
  totalOf,
  usageFor,
} from './breakdown';
import { usageFilters } from './selection';
import { totalsSchema } from './totals';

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
    const cells = cellsOf(usage);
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
    const cells = cellsOf(await usageFor(context, filters));
    return { total: totalOf(cells), days: breakDown(cells, 'day', context.listing) };
  },
});
