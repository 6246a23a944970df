import * as z from 'zod';
import type { IndexView } from '../../cache/index-view';
import { exactPattern } from '../../shared/matching';
import type { Context } from '../context';
import { defineQuery, InputError } from '../query';
import { inProject, limitField, projectField } from '../scope';
import { type Hit, hitSchema } from './hits';
import { isWorthNarrowing, Narrowing } from './narrowing';
import { needOf } from './required-text';
import type { ScanResult } from './scan';
import { resultsOf, type Scan } from './scan-batches';
import { MAX_QUERY_CHARACTERS } from './search';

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

async function gatherHits(context: Context, scan: Scan, narrowing: Narrowing | undefined): Promise<Hit[]> {
  const hits: Hit[] = [];
  let done = 0;
  for await (const [result, size] of resultsOf(context, scan, narrowing)) {
    context.signal?.throwIfAborted();
    context.skip(result.skipped);
    for (const failure of result.failures) context.warn(failure);
    const withoutCopies = (view: IndexView): ScanResult['hits'] =>
      result.hits.filter(([hit, mark]) => !view.isDuplicate(mark, context.session(hit.sessionId)));
    const unique = result.hits.some(([, mark]) => mark) ? await context.useIndex('usage', withoutCopies) : result.hits;
    const found = unique.slice(0, scan.limit - hits.length).map(([hit]) => hit);
    for (const hit of found) hits.push(hit);
    context.report({ activity: 'scanning', done: (done += size), total: scan.sessions.length, hits: found });
    if (hits.length >= scan.limit) break;
  }
  return hits;
}

export const grep = defineQuery({
  description: 'Scans all text for a regular expression or exact text, newest sessions first',
  argument: 'pattern',
  examples: ["'E(CONN|PIPE)\\w*'", "'items[0]?.price' --fixed --limit 0"],
  input,
  output: z.object({ hits: z.array(hitSchema) }),

  async run(question, context) {
    const pattern = compile(question);
    const sessions = context.listing.sessions.filter(await inProject(context, question.project));
    const scan = { pattern, sessions, limit: question.limit || Infinity };
    const need = needOf(pattern);
    const hits = isWorthNarrowing(context, need)
      ? await context.useIndex('words', (view) => gatherHits(context, scan, new Narrowing(view, need)), true)
      : await gatherHits(context, scan, undefined);
    return { hits };
  },
});
