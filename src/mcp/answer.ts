// Asks a query as an agent may: within its project, and one page at a time.
import { type Fields, list, number, text } from '../opencode/json-values';
import type { ToolName } from '../queries/catalogue';
import type { RunOptions } from '../queries/context';
import type { Lens } from '../queries/lens';
import { parseQuery } from '../queries/search/syntax';
import { blameWithoutText, withOwnEdits } from './blame';
import { bounded, MOST_ITEMS } from './bounds';
import { MOST_STREAMED_EVENTS, OFFERS } from './offers';
import { queryOf } from './tools';

/** Whether a question is a listing or search that has not said where to look. */
export function needsScope(name: ToolName, { project, sessionId, query }: Fields): boolean {
  if (!('project' in queryOf(name).input.shape) || OFFERS[name].spansProjects) return false;
  return !text(project)?.trim() && !sessionId && !parseQuery(text(query) ?? '').filters.project;
}

export async function answerFor(lens: Lens, name: ToolName, question: Fields, options: RunOptions): Promise<Fields> {
  const { input, streams } = queryOf(name);
  const ask = (changes: Fields): Promise<Fields> =>
    name === 'blame'
      ? blameWithoutText(lens, question.path as string, options)
      : lens.ask(name, { ...question, ...changes }, options);
  const limit = Math.min(number(question.limit) || Infinity, streams ? MOST_STREAMED_EVENTS : MOST_ITEMS);
  if (streams) return ask({ limit });

  const { pages = [], isRanked } = OFFERS[name];
  const offset = number(question.offset) ?? 0;
  const skipped = 'offset' in input.shape ? 0 : offset;
  // Where no total comes back, one item more than was asked for shows that there is a next page.
  const answer = await ask({ limit: isRanked ? limit : skipped + limit + 1 });
  const whole = Math.max(0, ...pages.map((page) => list(answer[page]).length));
  const total = 'limit' in input.shape ? number(answer.total) : whole;
  for (const page of pages) answer[page] = list(answer[page]).slice(skipped);
  return bounded(answer, { pages, offset, limit, total, isRanked, trim: name === 'blame' ? withOwnEdits : undefined });
}
