import * as z from 'zod';
import { withoutEscapes } from '../../opencode/content';
import type { Message, ToolPart } from '../../opencode/model';
import { namesOfTool } from '../../opencode/tools/tool-call';
import { distinct } from '../../shared/collections';
import { runsOf } from '../../shared/words';
import type { Context } from '../context';
import { defineQuery, InputError } from '../query';
import { isTestRun } from '../transcript/turns';
import { type Hit, hitSchema } from './hits';
import { MAX_QUERY_CHARACTERS, search } from './search';

const MAX_WORDS = 24;
const MAX_HITS = 20;
/** Leaves room for the quotes and the filter that a query adds. */
const MAX_SELECTION = MAX_QUERY_CHARACTERS - 100;
/** Later calls are about something else. */
const CALLS_FOLLOWED = 60;

const stepSchema = z.object({
  kind: z.enum(['edit', 'pass']),
  messageId: z.string(),
  part: z.number(),
  title: z.string(),
  path: z.string().optional(),
});

export type Step = z.infer<typeof stepSchema>;

/** A line that names its error says more than "Tests failed", and that more than a line with no such word. */
const SIGNS_OF_ERROR = [/(?:error|exception|panic|fatal)\b[^:]{0,20}:\s*\S/i, /error|exception|fail|panic|fatal/i, /./];

/** Narrowest first: the whole text, then its most telling lines, each as it is and without what differs between runs. */
function queriesFor(selection: string): string[] {
  const words = (text: string): string[] => runsOf(text).slice(0, MAX_WORDS);
  const exactly = (text: string): string => `"${words(text).join(' ')}"`;
  const loosely = (line: string): string[] => {
    const stable = words(line.replace(/(?<!\S)\S*[\\/]\S*/g, ' ')).filter((word) => !/^\d|^[0-9a-f]{7,}$/i.test(word));
    return stable.length > 1 ? [stable.map(exactly).join(' ')] : [];
  };
  const lines = selection.split('\n').filter((line) => runsOf(line).length > 0);
  const telling = SIGNS_OF_ERROR.map((sign) => lines.filter((line) => sign.test(line))).find(
    ({ length }) => length > 0,
  );
  if (!telling) return [];
  return distinct([exactly(selection), ...telling.slice(0, 2).flatMap((line) => [exactly(line), ...loosely(line)])]);
}

function passes(later: ToolPart, failed: ToolPart | undefined): boolean {
  if (later.kind !== 'command' || later.status !== 'completed') return false;
  return (
    later.title === failed?.title || ((!failed || failed.kind !== 'command' || isTestRun(failed)) && isTestRun(later))
  );
}

/** The edits after a hit, up to the run that passed. */
function stepsAfter(hit: Hit, messages: Message[]): Step[] {
  const parts = messages.flatMap((message) => message.parts.map((content, part) => ({ message, content, part })));
  const start = parts.findIndex(({ message, part }) => message.id === hit.messageId && part === hit.part);
  const found = parts[start]?.content;
  if (!found) return [];
  const steps: Step[] = [];
  const later = parts.slice(start + 1).filter(({ message, content }) => content.type === 'tool' && !message.undone);
  for (const { message, content, part } of later.slice(0, CALLS_FOLLOWED)) {
    const call = content as ToolPart;
    const place = { messageId: message.id, part, title: call.title };
    if (call.edits?.length) steps.push({ kind: 'edit', ...place, path: call.edits[0]?.path });
    if (passes(call, found.type === 'tool' ? found : undefined)) return [...steps, { kind: 'pass', ...place }];
  }
  return steps;
}

async function withSteps(context: Context, hit: Hit): Promise<Hit & { steps: Step[] }> {
  const entries = await context.entries(context.session(hit.sessionId));
  const start = entries.findIndex(({ head }) => head.id === hit.messageId);
  const isProblem = hit.failed || hit.kind === 'prompt' || namesOfTool('bash').includes(hit.tool ?? '');
  return {
    ...hit,
    steps:
      start >= 0 && isProblem ? stepsAfter(hit, await context.load(entries.slice(start, start + CALLS_FOLLOWED))) : [],
  };
}

export const pastFixes = defineQuery({
  description: 'Where a selected error came up before, with the edits and the passing run that followed',
  input: z.object({ selection: z.string(), near: z.array(z.string()).default([]) }),
  output: z.object({
    hits: z.array(hitSchema.extend({ steps: z.array(stepSchema) })),
    terms: search.output.shape.terms,
  }),

  async run({ selection, near }, context) {
    const queries = queriesFor(withoutEscapes(selection.slice(0, MAX_SELECTION)));
    if (queries.length === 0) throw new InputError('The selection has no letters or digits to search for.');
    for (const query of queries) {
      const ask = async (text: string): Promise<z.infer<typeof search.output>> =>
        search.run(search.input.parse({ query: text, near, limit: MAX_HITS, perSession: 2 }), context);
      const [failures, others] = [await ask(`is:error ${query}`), await ask(query)];
      const hits = [...failures.hits, ...others.hits.filter(({ failed }) => !failed)].slice(0, MAX_HITS);
      if (hits.length > 0)
        return { hits: await Promise.all(hits.map((hit) => withSteps(context, hit))), terms: others.terms };
    }
    return { hits: [], terms: [] };
  },
});
