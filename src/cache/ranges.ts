import type { Session } from '../opencode/model';

const MAX_SESSIONS = 128;
const ALL_TIME_BITS = 44;

/** The sessions created in one stretch of time, which share a shard. */
export interface TimeRange {
  key: string;
  sessions: Session[];
}

export function isInRange(key: string, time: number): boolean {
  const [start = 0, bits = 0] = key.split('+').map(Number);
  return time >= start && time < start + 2 ** bits;
}

/**
 * Halves time until each part is small enough, newest first. Every process gets the same ranges without talking to
 * the others, and a new session disturbs only its own.
 */
export function splitByTime(sessions: Session[], start: number = 0, bits: number = ALL_TIME_BITS): TimeRange[] {
  if (sessions.length === 0) return [];
  if (sessions.length <= MAX_SESSIONS || bits === 0) return [{ key: `${start}+${bits}`, sessions }];
  const middle = start + 2 ** (bits - 1);
  const later = sessions.filter((session) => session.createdAt >= middle);
  const earlier = later.length === sessions.length ? [] : sessions.filter((session) => session.createdAt < middle);
  return [...splitByTime(later, middle, bits - 1), ...splitByTime(earlier, start, bits - 1)];
}
