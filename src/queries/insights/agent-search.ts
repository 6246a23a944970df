import * as z from 'zod';
import { groupBy, sumOf } from '../../shared/collections';
import { defineQuery } from '../query';
import { limited, limitField } from '../scope';
import { hitSchema } from '../search/hits';
import { search } from '../search/search';

const HITS_PER_SESSION = 3;
/** Reciprocal rank fusion: the smaller this is, the more one early hit outweighs several later ones. */
const RANK_OFFSET = 10;

const rankedSchema = z.object({
  id: z.string(),
  title: z.string(),
  project: z.string(),
  updatedAt: z.number(),
  score: z.number().describe('Higher for more hits and better ones'),
  hits: z.array(hitSchema.pick({ messageId: true, kind: true, tool: true, failed: true, snippet: true })),
});

export const agentSearch = defineQuery({
  description: 'The sessions that best match some words, each with its best hits',
  argument: 'query',
  examples: ["'connection reset is:error'", "'retry backoff' --project . --json"],
  input: search.input.pick({ query: true, project: true }).extend({ limit: limitField(10) }),
  output: z.object({ sessions: z.array(rankedSchema), suggestion: search.output.shape.suggestion }),

  async run({ limit, ...asked }, context) {
    const question = search.input.parse({ ...asked, limit: limit * HITS_PER_SESSION, perSession: HITS_PER_SESSION });
    const { hits, suggestion } = await search.run(question, context);
    const sessions = [...groupBy(hits, ({ sessionId }) => sessionId)].map(([id, own]) => {
      const session = context.session(id);
      return {
        id,
        title: session.title,
        project: context.listing.projectName(session),
        updatedAt: session.updatedAt,
        score: Math.round(sumOf(own, (hit) => 1000 / (RANK_OFFSET + hits.indexOf(hit)))),
        hits: own.map(({ messageId, kind, tool, failed, snippet }) => ({ messageId, kind, tool, failed, snippet })),
      };
    });
    const ranked = sessions.sort((a, b) => b.score - a.score);
    return { sessions: limited(ranked, limit), suggestion };
  },
});
