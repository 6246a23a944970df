import * as z from 'zod';
import { defineQuery } from '../query';
import { inProject, isWithin, limited, limitField, periodFields, periodOf, projectField } from '../scope';
import { containsWords } from '../../shared/matching';
import { changesSchema, withChanges } from './session-changes';
import { sessionRow, sessionRowSchema } from './session-row';

export const listSessions = defineQuery({
  description: 'Sessions, most recently updated first, subagents and archived ones included',
  examples: ['--project . --days 7', '--search "cart total" --json'],
  input: z.object({
    search: z.string().optional().describe('Only titles that contain these words'),
    project: projectField,
    ...periodFields,
    changes: z.boolean().default(false).describe('Add the files and lines edited, which waits for an index'),
    limit: limitField(20),
  }),
  output: z.object({
    sessions: z.array(sessionRowSchema.extend({ changes: changesSchema.optional() })),
    total: z.number().describe('Before the limit'),
  }),

  async run({ search, project, changes, limit, ...dates }, context) {
    const [isInProject, period] = await Promise.all([inProject(context, project), periodOf(dates)]);
    const sessions = context.listing.sessions.filter(
      (session) =>
        isInProject(session) &&
        isWithin(period, session.updatedAt) &&
        (!search || containsWords(session.title, search)),
    );
    const rows = limited(sessions, limit).map((session) => sessionRow(session, context.listing));
    return { sessions: changes ? await withChanges(context, rows) : rows, total: sessions.length };
  },
});
