import * as z from 'zod';
import { callsOf, isPrompt, lastAnswerIn, spokenText } from '../../opencode/content';
import type { Message } from '../../opencode/model';
import { clip } from '../../shared/format';
import { isOpenTodo } from '../../shared/labels';
import { defineQuery } from '../query';
import { sessionSummary } from '../transcript/summary';
import { accountOf, splitIntoTurns } from '../transcript/turns';
import { patternSchema, patternsIn } from './patterns';
import { pagedSession, pageOf, readSummary, totalField } from './reading';

/** In characters. */
const ROOM = { prompt: 600, tools: 400, lastAnswer: 4000 };
const LATEST_PATTERNS = 10;

/** "grep, read ×3, edit, bash (failed)". */
function toolSequence(turn: Message[]): string {
  const runs: { name: string; count: number }[] = [];
  for (const { tool, status } of turn.flatMap(callsOf)) {
    const name = status === 'completed' ? tool : `${tool} (${status})`;
    const last = runs.at(-1);
    if (last?.name === name) last.count++;
    else runs.push({ name, count: 1 });
  }
  return runs.map(({ name, count }) => (count > 1 ? `${name} ×${count}` : name)).join(', ');
}

const { session, edited, todos, unfinished, turns } = sessionSummary.output.shape;

export const sessionStory = defineQuery({
  description: 'A fact sheet to resume a session from: prompts, tool sequences, patterns, last answer, open todos',
  argument: 'sessionId',
  examples: ['ses_…'],
  input: pagedSession,
  output: z.object({
    session,
    turns: z.array(z.object({ prompt: z.string(), tools: z.string(), account: z.string() })),
    total: totalField,
    patterns: z.array(patternSchema).describe('The latest ten'),
    edited,
    lastAnswer: z.string().optional(),
    openTodos: todos,
    unfinished,
  }),

  async run({ sessionId, ...page }, context) {
    const { summary, messages: stored } = await readSummary(context, sessionId);
    const messages = stored.filter(({ undone }) => !undone);
    const all = splitIntoTurns(messages);
    const answer = lastAnswerIn(messages);
    return {
      session: summary.session,
      turns: pageOf(all, page).map((turn) => ({
        prompt: clip(turn.filter(isPrompt).map(spokenText).join(''), ROOM.prompt),
        tools: clip(toolSequence(turn), ROOM.tools),
        account: accountOf(turn),
      })),
      total: all.length,
      patterns: patternsIn(messages).slice(-LATEST_PATTERNS),
      edited: summary.edited,
      lastAnswer: answer && clip(spokenText(answer), ROOM.lastAnswer),
      openTodos: summary.todos.filter(isOpenTodo),
      unfinished: summary.unfinished,
    };
  },
});

export const sessionSentences = defineQuery({
  description: 'One line per turn of a session: what was asked and what was done',
  argument: 'sessionId',
  examples: ['ses_…'],
  input: pagedSession,
  output: z.object({ turns, total: totalField }),

  async run({ sessionId, ...page }, context) {
    const { summary } = await readSummary(context, sessionId);
    return { turns: pageOf(summary.turns, page), total: summary.turns.length };
  },
});
