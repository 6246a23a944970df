import * as z from 'zod';
import { readCalls, readFacts } from '../../cache/indexes/activity';
import { groupBy } from '../../shared/collections';
import { defineQuery } from '../query';

function commonestFirst(values: string[]): string[] {
  return [...groupBy(values, (value) => value)].sort(([, a], [, b]) => b.length - a.length).map(([value]) => value);
}

export const filterValues = defineQuery({
  description: 'What history holds for a search filter, commonest first',
  input: z.object({ filter: z.enum(['project', 'tool', 'model', 'agent']) }),
  output: z.object({ values: z.array(z.string()) }),
  async run({ filter }, context) {
    const { listing } = context;
    const values =
      filter === 'project'
        ? listing.sessions.map((session) => listing.projectName(session))
        : await context.useIndex('activity', (view) =>
            filter === 'tool'
              ? readCalls(view).flatMap(([, calls]) => calls.map(([, tool]) => tool))
              : readFacts(view).flatMap(([, facts]) => facts[`${filter}s`]),
          );
    return { values: commonestFirst(values) };
  },
});
