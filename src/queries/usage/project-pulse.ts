import * as z from 'zod';
import { groupBy } from '../../shared/collections';
import { defineQuery } from '../query';
import { limited, limitField } from '../scope';
import { type Cell, cellsOf, countDays, countSessions, keyOf, totalOf, usageFor } from './breakdown';
import { usageFilters } from './selection';
import { totalsSchema } from './totals';

const pulseSchema = totalsSchema.extend({
  project: z.string(),
  directory: z.string(),
  sessions: z.number().describe('Not counting subagents'),
  activeDays: z.number(),
  lastAt: z.number(),
  latest: z.object({ id: z.string(), title: z.string() }),
});

export const projectPulse = defineQuery({
  description: 'Activity and cost across projects, most recently active first',
  examples: ['--days 7'],
  input: usageFilters.omit({ sessionId: true }).extend({ limit: limitField(20) }),
  output: z.object({ projects: z.array(pulseSchema), total: totalsSchema }),

  async run({ limit, ...filters }, context) {
    const { listing } = context;
    const cells = cellsOf(await usageFor(context, filters)).sort((a, b) => b.lastAt - a.lastAt);
    const projects = [...groupBy(cells, (cell) => keyOf(cell, 'project', listing))].map(([project, own]) => {
      const newest = own[0] as Cell;
      const { id, title, root, directory } = listing.topOf(newest.session);
      const activeDays = countDays(own);
      const sessions = countSessions(own, listing);
      return {
        project,
        directory: root ?? directory,
        sessions,
        activeDays,
        lastAt: newest.lastAt,
        latest: { id, title },
        ...totalOf(own),
      };
    });
    return { projects: limited(projects, limit), total: totalOf(cells) };
  },
});
