import * as z from 'zod';
import { isPrompt, isUnfinished, lastAnswerIn, spokenText } from '../../opencode/content';
import type { Message } from '../../opencode/model';
import { oneLine } from '../../shared/format';
import { defineQuery } from '../query';
import { inProject, isWithin, limited, limitField, periodFields, periodOf, projectField } from '../scope';
import { sessionRow, sessionRowSchema } from '../sessions/session-row';

/** Only both ends of each session are read, so the answer needs no index and takes no longer for long sessions. */
const ENDS = { first: 2, last: 4 };
const EXCERPT_CHARACTERS = 300;

const recentSchema = sessionRowSchema.extend({
  goal: z.string().optional().describe('The first prompt'),
  lastAnswer: z.string().optional(),
  unfinished: z.boolean(),
});

function excerpt(message: Message | undefined): string | undefined {
  return message && oneLine(spokenText(message), EXCERPT_CHARACTERS);
}

export const projectContext = defineQuery({
  description: "A project's recent sessions, each with its first prompt and last answer",
  argument: 'project',
  examples: ['.', 'shop --days 2'],
  input: z.object({ project: projectField, ...periodFields, limit: limitField(5) }),
  output: z.object({ sessions: z.array(recentSchema), total: z.number().describe('Before the limit') }),

  async run({ project, limit, ...dates }, context) {
    const { listing } = context;
    const [isInProject, period] = await Promise.all([inProject(context, project), periodOf(dates)]);
    const all = listing.sessions.filter(
      (session) => !session.parentId && isInProject(session) && isWithin(period, session.updatedAt),
    );
    const sessions = limited(all, limit);
    const ends = (await context.services.history.entries(sessions, listing)).map((entries) => {
      const standing = entries.filter(({ head }) => !head.undone);
      const own = standing.filter(({ head }) => !head.inherited);
      const shown = own.length > 0 ? own : standing;
      const openers = shown.filter(({ head }) => head.role === 'user').slice(0, ENDS.first);
      return shown.filter((entry, index) => openers.includes(entry) || index >= shown.length - ENDS.last);
    });
    const loaded = await context.load(ends.flat());
    return {
      sessions: sessions.map((session, index) => {
        const messages = loaded.splice(0, ends[index]?.length);
        return {
          ...sessionRow(session, listing),
          goal: excerpt(messages.find(isPrompt)),
          lastAnswer: excerpt(lastAnswerIn(messages.slice(-ENDS.last))),
          unfinished: isUnfinished(messages),
        };
      }),
      total: all.length,
    };
  },
});
