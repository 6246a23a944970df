import { randomInt } from 'node:crypto';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { BusyError } from '../../../../src/sqlite/files';
import { newPath, WAL_MODE } from '../databases';
import { oneIn } from './chance';
import type { HabitName } from './habits';
import { announcedCommits, type Audit, createLedger } from './ledger';
import { startWriter } from './writer-process';

/** For a race that has run its time but still lacks what its test waits for. Only a failing test uses it up. */
export const OVERTIME_MS = 40_000;

export interface Scenario {
  pragmas?: string;
  writers: HabitName[];
  /** A writer that is killed and started again, over and over. */
  victim?: HabitName;
}

export interface Tally {
  /** The different commit counts that accepted reads saw. */
  commitsSeen: Set<number>;
  /** Accepted, though they did not add up. */
  torn: Audit[];
  /** Accepted, though they missed a commit made before they began. */
  stale: Audit[];
  /** Other than "busy". The database is never damaged, so each of these is a wrong answer too. */
  errors: unknown[];
  kills: number;
}

interface Rules {
  createReader(path: string): () => Promise<Audit>;
  milliseconds: number;
  /** A slow machine gets more time, rather than a verdict on too little. */
  hasSeenEnough(tally: Tally): boolean;
}

export async function race({ pragmas = WAL_MODE, writers, victim }: Scenario, rules: Rules): Promise<Tally> {
  const path = newPath();
  createLedger(path, pragmas);
  const tally: Tally = { commitsSeen: new Set(), torn: [], stale: [], errors: [], kills: 0 };
  const processes = await Promise.all(writers.map((habit) => startWriter(habit, path)));

  const end = performance.now() + rules.milliseconds;
  let isOver = false;
  async function keepReading() {
    const read = rules.createReader(path);
    while (!isOver) {
      await judgeRead(read, path, tally);
      await setImmediate();
      isOver ||= performance.now() > end + (rules.hasSeenEnough(tally) ? 0 : OVERTIME_MS);
    }
  }
  async function keepKilling(habit: HabitName) {
    while (!isOver) {
      const writer = await startWriter(habit, path);
      // Some live longer, or on a slow disk none would ever finish a commit.
      await setTimeout(oneIn(10) ? 400 : randomInt(10, 80));
      await writer.kill();
      tally.kills++;
    }
  }

  try {
    await Promise.all([keepReading(), victim && keepKilling(victim)]);
  } finally {
    isOver = true;
    await Promise.all(processes.map((writer) => writer.kill()));
  }
  return tally;
}

async function judgeRead(read: () => Promise<Audit>, path: string, tally: Tally) {
  const fewestCommits = announcedCommits(path);
  try {
    const audit = await read();
    tally.commitsSeen.add(audit.commits);
    if (!audit.addsUp) tally.torn.push(audit);
    if (audit.commits < fewestCommits) tally.stale.push(audit);
  } catch (error) {
    if (!(error instanceof BusyError)) tally.errors.push(error);
  }
}
