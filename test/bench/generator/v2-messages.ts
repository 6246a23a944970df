import { changedFiles, type Session, type Step, type Turn } from './description';
import { newId } from './ids';
import type { Random } from './random';
import { tokensJson } from './usage';
import { v2Tool } from './v2-tools';
import { modelJson } from './writer';

export interface V2Message {
  id: string;
  type: 'user' | 'assistant' | 'idle';
  data: { time: { created: number; completed?: number }; [field: string]: unknown };
  parts: number;
}

export function outcomeOf({ steps }: Turn): string {
  return steps.at(-1)!.usage ? 'succeeded' : 'interrupted';
}

function v2Reply(session: Session, step: Step): V2Message {
  const { id, createdAt: created, completedAt: completed, reasoning, reply, calls, snapshots, usage } = step;
  const content: object[] = [];
  if (reasoning) content.push({ type: 'reasoning', text: reasoning, time: { created, completed } });
  if (reply) content.push({ type: 'text', text: reply });
  for (const call of calls) {
    const { name, state } = v2Tool(call, session);
    content.push({
      type: 'tool',
      id: call.id,
      name,
      executed: false,
      state,
      time: { created, ran: created, completed },
    });
  }
  const ending = usage
    ? { finish: calls.length > 0 ? 'tool-calls' : 'stop', cost: usage.cost, tokens: tokensJson(usage) }
    : { finish: 'error', error: { type: 'aborted', message: 'Step interrupted' } };
  const data = {
    time: { created, streamed: completed, completed },
    agent: session.agent,
    model: modelJson(session),
    content,
    snapshot: { ...snapshots, files: changedFiles(step) },
    ...ending,
  };
  return { id, type: 'assistant', data, parts: content.length };
}

export function v2Messages(random: Random, session: Session, turn: Turn): V2Message[] {
  const endedAt = turn.steps.at(-1)!.completedAt;
  const idle = { time: { created: endedAt }, outcome: outcomeOf(turn) };
  return [
    { id: turn.id, type: 'user', data: { time: { created: turn.createdAt }, text: turn.prompt }, parts: 1 },
    ...turn.steps.map((step) => v2Reply(session, step)),
    { id: newId(random, 'msg', endedAt), type: 'idle', data: idle, parts: 0 },
  ];
}
