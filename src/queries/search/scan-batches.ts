// Spreads an exact scan over the task threads.
import { setImmediate } from 'node:timers/promises';
import type { Session } from '../../opencode/model';
import type { Context } from '../context';
import type { Narrowing } from './narrowing';
import type { ScanJob, ScanResult } from './scan';

/** The first batches are small, so that the first hits come soon. */
const BATCH_SESSIONS = { first: 8, most: 96 };

/** Enough to keep every thread busy. */
const BATCHES_AHEAD = 6;

function inBatches(sessions: Session[]): Session[][] {
  const batches: Session[][] = [];
  for (
    let start = 0, size = BATCH_SESSIONS.first;
    start < sessions.length;
    size = Math.min(size * 2, BATCH_SESSIONS.most)
  ) {
    batches.push(sessions.slice(start, (start += size)));
  }
  return batches;
}

export type Scan = Pick<ScanJob, 'pattern' | 'limit' | 'sessions'>;

function jobFor(scan: Scan, narrowing: Narrowing | undefined): ScanJob {
  const onlyMessages = new Map<string, Set<string>>();
  const sessions = scan.sessions.filter((session) => {
    const messageIds = narrowing?.messagesOf(session);
    if (messageIds?.size === 0 && !narrowing?.mayMatchTitle(session)) return false;
    if (messageIds) onlyMessages.set(session.id, messageIds);
    return true;
  });
  return { ...scan, sessions, onlyMessages };
}

/** The result of each batch in order, while the next ones are already being scanned. */
export async function* resultsOf(
  context: Context,
  scan: Scan,
  narrowing: Narrowing | undefined,
): AsyncGenerator<[result: ScanResult, sessions: number]> {
  const finished = new AbortController();
  const signal = AbortSignal.any([finished.signal, ...(context.signal ? [context.signal] : [])]);
  const waiting = inBatches(scan.sessions);
  const running: { result: Promise<ScanResult>; size: number; isDone: boolean }[] = [];
  // The first batch often has enough hits, and a batch that has begun cannot be stopped.
  let ahead = 1;
  try {
    while (waiting.length + running.length > 0) {
      signal.throwIfAborted();
      const next = running.length < ahead && !running[0]?.isDone && waiting.shift();
      if (next) {
        const job = jobFor({ ...scan, sessions: next }, narrowing);
        const result =
          job.sessions.length > 0
            ? context.services.tasks.run(
                'scanSessions',
                { ...job, masksSecrets: context.masksSecrets },
                { urgent: true, signal },
              )
            : Promise.resolve({ hits: [], skipped: [], failures: [] });
        const batch = { result, size: next.length, isDone: false };
        // A failure is raised in its turn; the batches after the last one needed are dropped.
        void result.catch(() => {}).then(() => (batch.isDone = true));
        running.push(batch);
        await setImmediate();
      } else {
        const [{ result, size }] = running.splice(0, 1) as [(typeof running)[number]];
        yield [await result, size];
        ahead = Math.min(ahead + 1, BATCHES_AHEAD);
      }
    }
  } finally {
    finished.abort();
  }
}
