import type { Random } from './random';
import { MESSAGES_PER_SESSION, type Scale } from './shapes';

const DAY = 86_400_000;
export const HISTORY_END = Date.UTC(2027, 0, 1);
export const HISTORY_START = HISTORY_END - 365 * DAY;

const SUBAGENT_SHARE = 0.3;
const FORK_SHARE = 0.015;
/** A prompt, a step that calls tools and a last reply. */
const FEWEST_MESSAGES = 3;

/** A session that the user began, and the sessions that came of it. The numbers count messages. */
export interface Family {
  startsAt: number;
  isLong: boolean;
  messages: number;
  subagents: number[];
  fork?: number;
}

/** Shares out the sessions and messages beforehand, so that the totals come out as asked. Oldest first. */
export function planFamilies(random: Random, scale: Scale): Family[] {
  const lengths = sessionLengths(random, scale.sessions - 1, scale.messages - scale.longSessionMessages);
  const subagents = lengths.splice(0, Math.round(scale.sessions * SUBAGENT_SHARE));
  const forks = lengths.splice(0, Math.ceil(scale.sessions * FORK_SHARE));

  // The last day is left for the last session to end in.
  const startTime = () => random.between(HISTORY_START, HISTORY_END - DAY);
  const families = lengths.map((messages, index): Family => {
    return { startsAt: startTime(), isLong: false, messages, subagents: [], fork: forks[index] };
  });
  families.push({ startsAt: HISTORY_END - 20 * DAY, isLong: true, messages: scale.longSessionMessages, subagents: [] });
  for (const messages of subagents) random.pick(families).subagents.push(messages);
  return families.sort((a, b) => a.startsAt - b.startsAt);
}

function sessionLengths(random: Random, sessions: number, messages: number): number[] {
  const drawn = Array.from({ length: sessions }, () => random.sample(MESSAGES_PER_SESSION));
  const factor = messages / drawn.reduce((sum, length) => sum + length, 0);
  return drawn.map((length) => Math.max(FEWEST_MESSAGES, Math.round(length * factor)));
}
