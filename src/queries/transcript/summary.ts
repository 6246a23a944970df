import * as z from 'zod';
import {
  callsOf,
  hasProviderError,
  isPrompt,
  isUnfinished,
  lastActivityOf,
  lastAnswerIn,
  latestTodos,
  linesChanged,
  ownCost,
  planIn,
  spokenText,
} from '../../opencode/content';
import { type Message, type Session, todoSchema } from '../../opencode/model';
import { touchesOf } from '../../opencode/touches';
import { distinct, groupBy, sumOf } from '../../shared/collections';
import { clip, oneLine } from '../../shared/format';
import { tokensOf } from '../../shared/usage';
import type { Context } from '../context';
import { defineQuery } from '../query';
import { sessionIdField } from '../scope';
import { sessionRow, sessionRowSchema } from '../sessions/session-row';
import { accountOf, openerOf, splitIntoTurns } from './turns';

const EXCERPT_CHARACTERS = 1200;

const excerptSchema = z.object({ messageId: z.string(), text: z.string() });

const turnSchema = z.object({
  messageId: z.string(),
  prompt: z.string(),
  account: z.string(),
  time: z.number(),
  cost: z.number().describe('Recorded; 0 for an inherited turn'),
  failed: z.boolean().describe('Its last tool call or request failed'),
  undone: z.boolean(),
  inherited: z.boolean(),
});

const summarySchema = z.object({
  session: sessionRowSchema,
  goal: excerptSchema.optional(),
  lastAnswer: excerptSchema.optional(),
  duration: z.number().describe('Milliseconds from each prompt to the end of its turn, summed'),
  models: z.array(z.string()),
  cost: z.number().describe('Recorded, without inherited messages'),
  tokens: z.number(),
  subagents: z.array(z.object({ id: z.string(), title: z.string(), cost: z.number() })),
  edited: z.array(z.object({ path: z.string(), added: z.number(), removed: z.number() })),
  changed: z.array(z.string()).describe('Changed during its steps, but by no edit of its own'),
  failures: z.array(excerptSchema.extend({ part: z.number() })),
  todos: z.array(todoSchema),
  plans: z.array(excerptSchema),
  turns: z.array(turnSchema),
  unfinished: z.boolean(),
  lastActivityAt: z.number(),
  messageIds: z.record(z.enum(['prompts', 'tools', 'edits', 'errors']), z.array(z.string())),
});

export type Summary = z.infer<typeof summarySchema>;
export type Turn = z.infer<typeof turnSchema>;

const isOwn = ({ inherited }: Message): boolean => !inherited;

function excerpt(message: Message | undefined): Summary['goal'] {
  return message && { messageId: message.id, text: clip(spokenText(message), EXCERPT_CHARACTERS) };
}

function failuresOf(message: Message): Summary['failures'] {
  const failures = message.parts.flatMap((call, part) => {
    if (call.type !== 'tool' || call.status !== 'failed') return [];
    const outcome = call.exitCode ? `exit ${call.exitCode}` : call.kind === 'command' && call.error;
    const text = outcome ? `${call.title} (${outcome})` : `${call.tool}: ${call.error ?? call.title}`;
    return [{ messageId: message.id, part, text: oneLine(text) }];
  });
  if (hasProviderError(message)) {
    failures.push({ messageId: message.id, part: message.parts.length, text: oneLine(message.error?.message ?? '') });
  }
  return failures;
}

function describeTurn(turn: Message[]): Turn {
  const prompt = openerOf(turn);
  return {
    messageId: prompt.id,
    prompt: oneLine(spokenText(prompt), 160),
    account: accountOf(turn),
    time: prompt.createdAt,
    cost: ownCost(turn),
    failed: turn.some(hasProviderError) || turn.flatMap(callsOf).at(-1)?.status === 'failed',
    undone: prompt.undone === true,
    inherited: prompt.inherited === true,
  };
}

function filesOf(messages: Message[]): Pick<Summary, 'edited' | 'changed'> {
  const touches = messages.filter((message) => isOwn(message) && !message.undone).flatMap(touchesOf);
  const edits = groupBy(
    touches.filter(({ kind }) => kind === 'edited'),
    ({ path }) => path,
  );
  return {
    edited: [...edits].filter(([, own]) => !own.at(-1)?.movedTo).map(([path, own]) => ({ path, ...linesChanged(own) })),
    changed: distinct(
      touches.filter(({ kind, path }) => kind === 'changed' && !edits.has(path)).map(({ path }) => path),
    ),
  };
}

export async function summarize(context: Context, session: Session, messages: Message[]): Promise<Summary> {
  const own = messages.filter(isOwn);
  const turns = splitIntoTurns(messages);
  const subagents: Summary['subagents'] = [];
  for await (const read of context.services.history.reader.each(context.listing.descendants(session), 'usage')) {
    if (read.failure) context.warn(read.failure);
    subagents.push({ id: read.session.id, title: read.session.title, cost: ownCost(read.messages) });
  }
  const idsOf = (test: (message: Message) => boolean): string[] => messages.filter(test).map(({ id }) => id);
  const endOf = (turn: Message[]): number => lastActivityOf(turn.filter(({ role }) => role === 'assistant'));

  return {
    session: sessionRow(session, context.listing),
    goal: excerpt(own.find(isPrompt) ?? messages.find(isPrompt)),
    lastAnswer: excerpt(lastAnswerIn(messages)),
    duration: sumOf(splitIntoTurns(own), (turn) =>
      Math.max(0, endOf(turn) - (turn.find(isPrompt)?.createdAt ?? Infinity)),
    ),
    models: distinct(messages.map(({ model }) => model)),
    cost: ownCost(messages),
    tokens: sumOf(own, ({ usage }) => (usage ? tokensOf(usage) : 0)),
    subagents,
    ...filesOf(messages),
    failures: own.flatMap(failuresOf),
    todos: latestTodos(messages),
    plans: turns.flatMap((turn) => excerpt(planIn(turn)) ?? []),
    turns: turns.map(describeTurn),
    unfinished: isUnfinished(messages),
    lastActivityAt: lastActivityOf(messages),
    messageIds: {
      prompts: idsOf(isPrompt),
      tools: idsOf((message) => callsOf(message).length > 0),
      edits: idsOf((message) => callsOf(message).some(({ kind, edits }) => kind === 'edit' || edits)),
      errors: idsOf((message) => failuresOf(message).length > 0),
    },
  };
}

export const sessionSummary = defineQuery({
  description: 'What a session set out to do, what it did turn by turn, and how it ended',
  input: z.object({ sessionId: sessionIdField }),
  output: summarySchema,

  async run({ sessionId }, context) {
    const session = context.session(sessionId);
    return summarize(context, session, await context.messages(session));
  },
});
