import * as z from 'zod';
import { readCalls } from '../../cache/indexes/activity';
import type { Session } from '../../opencode/model';
import { namesOfTool } from '../../opencode/tools/tool-call';
import { entryOf, groupBy, sumOf } from '../../shared/collections';
import { defineQuery } from '../query';
import { isWithin, limited, limitField } from '../scope';
import { cellsOf, countDays, countSessions, totalOf, usageFor } from './breakdown';
import { usageFilters } from './selection';
import { totalsSchema } from './totals';

const counts = { calls: z.number(), failed: z.number().describe('Errors and non-zero exits') };

function count(sum: { calls: number; failed: number }, failed: number): void {
  sum.calls++;
  sum.failed += failed;
}

export const productivity = defineQuery({
  description: 'Sessions, tool calls and their failure rates, and lines changed',
  examples: ['--days 7', '--project . --model anthropic/claude-sonnet-4-5'],
  input: usageFilters.extend({ limit: limitField(20) }),
  output: z.object({
    total: totalsSchema,
    sessions: z.number().describe('Not counting subagents'),
    activeDays: z.number(),
    ...counts,
    added: z.number().describe('Lines, by edits that were not undone'),
    removed: z.number(),
    tools: z.array(z.object({ tool: z.string(), ...counts })),
    busiest: z
      .array(z.object({ id: z.string(), title: z.string(), project: z.string(), ...counts }))
      .describe('Sessions with the most calls, subagents included'),
  }),

  async run({ limit, ...filters }, context) {
    const { listing } = context;
    const usage = await usageFor(context, filters);
    const { selection } = usage;
    const cells = cellsOf(usage);
    const tools = new Map<string, { calls: number; failed: number }>();
    const sessions = new Map<Session, { calls: number; failed: number }>();
    const none = (): { calls: number; failed: number } => ({ calls: 0, failed: 0 });

    const lines = await context.useIndex('activity', (view) => {
      const changed = { added: 0, removed: 0 };
      tools.clear();
      sessions.clear();
      for (const [session, calls] of readCalls(view).filter(([own]) => selection.hasSession(own))) {
        let ofSession;
        for (const [time, tool, failed, provider, model, agent, copyMark, added, removed] of calls) {
          if (
            !isWithin(selection.period, time) ||
            !selection.hasModel(provider, model, agent) ||
            view.isDuplicate(copyMark, session)
          )
            continue;
          ofSession ??= entryOf(sessions, listing.topOf(session), none);
          count(entryOf(tools, tool, none), failed);
          count(ofSession, failed);
          changed.added += added;
          changed.removed += removed;
        }
      }
      return changed;
    });

    const mostCalls = (a: { calls: number }, b: { calls: number }): number => b.calls - a.calls;
    const sum = (field: 'calls' | 'failed', rows: [string, { calls: number; failed: number }][]): number =>
      sumOf(rows, ([, own]) => own[field]);
    // A tool that 2.x renamed is one row, under whichever names history has for it.
    const renamed = groupBy(tools, ([tool]) => namesOfTool(tool)[0]);
    return {
      total: totalOf(cells),
      sessions: countSessions(cells, listing),
      activeDays: countDays(cells),
      calls: sum('calls', [...tools]),
      failed: sum('failed', [...tools]),
      ...lines,
      tools: [...renamed.values()]
        .map((rows) => ({
          tool: rows
            .map(([tool]) => tool)
            .sort()
            .join(' / '),
          calls: sum('calls', rows),
          failed: sum('failed', rows),
        }))
        .sort(mostCalls),
      busiest: limited(
        [...sessions].sort(([, a], [, b]) => mostCalls(a, b)),
        limit,
      ).map(([session, own]) => ({
        id: session.id,
        title: session.title,
        project: listing.projectName(session),
        ...own,
      })),
    };
  },
});
