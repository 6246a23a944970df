import { fileDiff, statusOf } from './change-formats';
import { newFile } from './checkout';
import { type Change, changedFiles, changesOf, type Session, type Step, type Turn, type Usage } from './description';
import type { Random } from './random';
import { USER_MESSAGE_BYTES } from './shapes';
import { Text } from './text';
import { NO_USAGE, tokensJson } from './usage';
import { v1Tool } from './v1-tools';

const SMALLEST_DIFF_BYTES = 400;

export interface V1Message {
  id: string;
  createdAt: number;
  updatedAt: number;
  data: object;
  parts: object[];
}

/** The turn's edits, as far as they fit a realistic size, and then the output of a build to reach that size. */
function turnDiffs(random: Random, turn: Turn): object[] {
  const diffOf = (change: Change) => ({
    file: change.file,
    ...fileDiff(change, change.file),
    status: statusOf(change),
  });
  const diffs = [];
  let room = random.sample(USER_MESSAGE_BYTES);
  for (const change of new Map(turn.steps.flatMap(changesOf).map((change) => [change.file, change])).values()) {
    const diff = diffOf(change);
    if (diff.patch.length > room) break;
    room -= diff.patch.length;
    diffs.push(diff);
  }
  if (room > SMALLEST_DIFF_BYTES) {
    diffs.push(diffOf(newFile(`dist/chunk-${random.hex(8)}.js`, new Text(random).code(room - SMALLEST_DIFF_BYTES))));
  }
  return diffs;
}

export function v1Prompt(random: Random, { agent, model }: Session, turn: Turn): V1Message {
  const { id, createdAt, prompt, steps } = turn;
  const data = {
    role: 'user',
    time: { created: createdAt },
    agent,
    model: { providerID: model.providerId, modelID: model.id },
    summary: { diffs: turnDiffs(random, turn) },
  };
  return { id, createdAt, updatedAt: steps.at(-1)!.completedAt, data, parts: [{ type: 'text', text: prompt }] };
}

function usageJson(usage: Usage) {
  const total = usage.input + usage.output + usage.reasoning + usage.cacheRead + usage.cacheWrite;
  return { cost: usage.cost, tokens: { total: total || undefined, ...tokensJson(usage) } };
}

export function v1Reply(session: Session, turn: Turn, step: Step): V1Message {
  const { id, createdAt, completedAt, reasoning, reply, calls, snapshots, usage } = step;
  const { directory } = session.project;
  const finish = calls.length > 0 ? 'tool-calls' : 'stop';
  const time = { start: createdAt, end: completedAt };
  const files = changedFiles(step).map((file) => `${directory}/${file}`);

  const parts: object[] = [{ snapshot: snapshots.start, type: 'step-start' }];
  if (reasoning) parts.push({ type: 'reasoning', text: reasoning, time });
  if (reply) parts.push({ type: 'text', text: reply, time });
  for (const call of calls) {
    const { tool, state } = v1Tool(call, session);
    parts.push({ type: 'tool', tool, callID: call.id, state: { ...state, time } });
  }
  if (usage) parts.push({ reason: finish, snapshot: snapshots.end, type: 'step-finish', ...usageJson(usage) });
  if (files.length > 0) parts.push({ type: 'patch', hash: snapshots.start, files });

  const data = {
    parentID: turn.id,
    role: 'assistant',
    mode: session.agent,
    agent: session.agent,
    path: { cwd: directory, root: directory },
    ...usageJson(usage ?? NO_USAGE),
    modelID: session.model.id,
    providerID: session.model.providerId,
    time: { created: createdAt, completed: completedAt },
    ...(usage ? { finish } : { error: { name: 'MessageAbortedError', data: { message: 'Aborted' } } }),
  };
  return { id, createdAt, updatedAt: completedAt, data, parts };
}
