import * as z from 'zod';
import type { Session } from '../../opencode/model';
import { exactPattern } from '../../shared/matching';
import { defineQuery, InputError } from '../query';
import { inProject, limitField, projectField } from '../scope';
import { type Hit, hitSchema } from './hits';
import { MAX_QUERY_CHARACTERS } from './search';

/** The first batches are small, so that the first hits come soon. */
const BATCH_SESSIONS = { first: 8, most: 96 };

const input = z.object({
  pattern: z.string().min(1).max(MAX_QUERY_CHARACTERS).describe('A JavaScript regular expression'),
  fixed: z.boolean().default(false).describe('Take the pattern as exact text'),
  case: z
    .enum(['smart', 'match', 'ignore'])
    .default('smart')
    .describe('`smart` ignores case unless the pattern has a capital'),
  project: projectField,
  limit: limitField(20),
});

function compile({ pattern, fixed, case: rule }: z.infer<typeof input>): { source: string; flags: string } {
  const hasCapital = /\p{Lu}/u.test(fixed ? pattern : pattern.replace(/\\[pP]\{.*?\}|\\./g, ''));
  const flags = rule === 'ignore' || (rule === 'smart' && !hasCapital) ? 'im' : 'm';
  if (fixed) return exactPattern(pattern, flags);
  try {
    // Unicode mode rejects common escapes such as \-, so it is used only where it is needed.
    const expression = new RegExp(pattern, /\\[pPu]\{|[\u{10000}-\u{10ffff}]/u.test(pattern) ? `${flags}u` : flags);
    return { source: expression.source, flags: expression.flags };
  } catch (error) {
    const cause = (error as Error).message.split(': ').at(-1)?.toLowerCase();
    throw new InputError(
      `The pattern is not a valid regular expression: ${cause}. An exact search takes it as plain text.`,
    );
  }
}

function inBatches(sessions: Session[]): Session[][] {
  const batches: Session[][] = [];
  for (
    let start = 0, size = BATCH_SESSIONS.first;
    start < sessions.length;
    size = Math.min(size * 2, BATCH_SESSIONS.most)
  ) {
    batches.push(sessions.slice(start, (start += size)));
  }
  return batches;
}

export const grep = defineQuery({
  description: 'Scans all text for a regular expression or exact text, newest sessions first',
  argument: 'pattern',
  examples: ["'E(CONN|PIPE)\\w*'", "'items[0]?.price' --fixed --limit 0"],
  input,
  output: z.object({ hits: z.array(hitSchema) }),

  async run(question, context) {
    const pattern = compile(question);
    const limit = question.limit || Infinity;
    const sessions = context.listing.sessions.filter(await inProject(context, question.project));
    const finished = new AbortController();
    const signal = AbortSignal.any([finished.signal, ...(context.signal ? [context.signal] : [])]);
    const scans = inBatches(sessions).map((batch) => {
      const scan = context.services.tasks.run(
        'scanSessions',
        { sessions: batch, pattern, limit },
        { urgent: true, signal },
      );
      scan.catch(() => {}); // the batches after the last one needed are dropped
      return { scan, size: batch.length };
    });

    const hits: Hit[] = [];
    let done = 0;
    try {
      for (const { scan, size } of scans) {
        const result = await scan;
        signal.throwIfAborted();
        context.skip(result.skipped);
        for (const failure of result.failures) context.warn(failure);
        const unique = result.hits.some(([, mark]) => mark)
          ? await context.useIndex('usage', (view) =>
              result.hits.filter(([hit, mark]) => !view.isDuplicate(mark, context.session(hit.sessionId))),
            )
          : result.hits;
        const found = unique.slice(0, limit - hits.length).map(([hit]) => hit);
        for (const hit of found) hits.push(hit);
        context.report({ activity: 'scanning', done: (done += size), total: sessions.length, hits: found });
        if (hits.length >= limit) break;
      }
    } finally {
      finished.abort();
    }
    return { hits };
  },
});
