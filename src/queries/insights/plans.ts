import * as z from 'zod';
import { callsOf, planIn, spokenText } from '../../opencode/content';
import { type Message, todoSchema } from '../../opencode/model';
import { defineQuery } from '../query';
import { splitIntoTurns } from '../transcript/turns';
import { pagedSession, pageOf, readSession, totalField } from './reading';

const planSchema = z.object({
  type: z.enum(['plan', 'todos']),
  time: z.number(),
  messageId: z.string(),
  text: z.string().optional().describe("The plan agent's answer"),
  todos: z.array(todoSchema).optional().describe('The list as the turn left it'),
});

type Plan = z.infer<typeof planSchema>;

function plansOf(turn: Message[]): Plan[] {
  const answer = planIn(turn);
  const lists = turn.flatMap((message) =>
    callsOf(message).flatMap(({ todos, status }): Plan[] =>
      todos && status === 'completed' ? [{ type: 'todos', time: message.createdAt, messageId: message.id, todos }] : [],
    ),
  );
  const written: Plan[] = answer
    ? [{ type: 'plan', time: answer.createdAt, messageId: answer.id, text: spokenText(answer) }]
    : [];
  return [...written, ...lists.slice(-1)];
}

export const sessionPlans = defineQuery({
  description: "The plan agent's answers and the todo lists of a session",
  argument: 'sessionId',
  examples: ['ses_…'],
  input: pagedSession,
  output: z.object({ plans: z.array(planSchema), total: totalField }),

  async run({ sessionId, ...page }, context) {
    const { messages } = await readSession(context, sessionId);
    const plans = splitIntoTurns(messages.filter(({ undone }) => !undone)).flatMap(plansOf);
    return { plans: pageOf(plans, page), total: plans.length };
  },
});
