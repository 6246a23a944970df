import * as z from 'zod';
import { hasProviderError, isUnfinished, lastActivityOf } from '../../opencode/content';
import { distinct } from '../../shared/collections';
import { DAY } from '../../shared/format';
import { defineQuery } from '../query';

const NEWEST_SESSIONS = 30;
/** Notices can follow the last request. */
const TAIL_MESSAGES = 3;

const liveSessionSchema = z.object({
  id: z.string(),
  title: z.string(),
  directory: z.string(),
  unfinished: z.boolean().describe('Its last turn has not ended, which a crash also leaves behind'),
  failed: z.boolean(),
  lastActivityAt: z.number(),
});

export type LiveSession = z.infer<typeof liveSessionSchema>;

export const liveSessions = defineQuery({
  description: 'How the sessions of the last day, and any others named, stand. Never waits for the cache',
  needsNoHistory: true,
  input: z.object({ sessionIds: z.array(z.string()).default([]) }),
  output: z.object({ sessions: z.array(liveSessionSchema) }),
  async run({ sessionIds }, context) {
    const { listing, services } = context;
    const recent = listing.sessions.slice(0, NEWEST_SESSIONS).filter(({ updatedAt }) => Date.now() - updatedAt < DAY);
    const sessions = distinct([...recent, ...sessionIds.map((id) => listing.byId.get(id))]);
    if (sessions.length === 0) return { sessions: [] };
    const tails = (await services.history.entries(sessions)).map((entries) => entries.slice(-TAIL_MESSAGES));
    const messages = await context.load(tails.flat());
    return {
      sessions: sessions.map(({ id, title, directory }, index) => {
        const tail = messages.splice(0, tails[index]?.length);
        const failed = tail.slice(-1).some(hasProviderError);
        return { id, title, directory, unfinished: isUnfinished(tail), failed, lastActivityAt: lastActivityOf(tail) };
      }),
    };
  },
});
