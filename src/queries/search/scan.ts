import { createContext, Script } from 'node:vm';
import { copyMark } from '../../cache/fork-copies';
import { passagesOf, skippedRowsOf } from '../../opencode/content';
import type { Message, Session, SkippedRow } from '../../opencode/model';
import type { Reader, ReadSession } from '../../opencode/reader';
import { sumOf } from '../../shared/collections';
import { findPattern, type Pattern } from '../../shared/matching';
import { InputError } from '../query';
import { type Hit, passageHit, titleHit } from './hits';

const BASE_TIME_LIMIT_MS = 2000;
const CHARACTERS_PER_EXTRA_MS = 5000;

export interface ScanJob {
  sessions: Session[];
  /** By session id, where the index has shown that no other message can match. */
  onlyMessages: Map<string, Set<string>>;
  pattern: Pattern;
  /** Stop after this many hits that are not fork copies. */
  limit: number;
  masksSecrets?: boolean;
}

export interface ScanResult {
  hits: [hit: Hit, copyMark: number][];
  skipped: SkippedRow[];
  failures: string[];
}

let stoppable: { script: Script; scope: { work?: () => unknown } } | undefined;

/** Only `vm` can interrupt a regular expression that is backtracking without end. */
function withTimeLimit<Value>(timeout: number, work: () => Value): Value {
  stoppable ??= { script: new Script('work()'), scope: createContext({}) };
  stoppable.scope.work = work;
  try {
    return stoppable.script.runInContext(stoppable.scope, { timeout }) as Value;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new InputError(
      'The pattern was stopped because it took too long. Nested repeats such as (a+)+ are the usual cause.',
    );
  } finally {
    stoppable.scope.work = undefined;
  }
}

function scanSession(session: Session, messages: Message[], { pattern, limit }: ScanJob): ScanResult['hits'] {
  const passages = messages
    .flatMap((message) => passagesOf(message).map((passage) => ({ message, passage })))
    .reverse();
  const characters = sumOf(passages, ({ passage }) => passage.text.length);
  return withTimeLimit(BASE_TIME_LIMIT_MS + Math.ceil(characters / CHARACTERS_PER_EXTRA_MS), () => {
    const inTitle = findPattern(session.title, pattern);
    const hits: ScanResult['hits'] = inTitle.length > 0 ? [[titleHit(session, inTitle), 0]] : [];
    for (const { message, passage } of passages) {
      const ranges = findPattern(passage.text, pattern);
      if (ranges.length > 0 && hits.push([passageHit(session, message, passage, ranges), copyMark(message)]) >= limit)
        break;
    }
    return hits;
  });
}

async function readOnly(session: Session, messageIds: Set<string>, reader: Reader): Promise<ReadSession> {
  try {
    const [entries = []] = messageIds.size > 0 ? await reader.entries([session]) : [];
    return { session, messages: await reader.load(entries.filter(({ head }) => messageIds.has(head.id))) };
  } catch (error) {
    return { session, messages: [], failure: (error as Error).message };
  }
}

async function* read({ sessions, onlyMessages }: ScanJob, reader: Reader): AsyncGenerator<ReadSession> {
  const whole = reader.each(
    sessions.filter(({ id }) => !onlyMessages.has(id)),
    'content',
  );
  for (const session of sessions) {
    const messageIds = onlyMessages.get(session.id);
    yield messageIds ? await readOnly(session, messageIds, reader) : ((await whole.next()).value as ReadSession);
  }
}

/** Masking is slow, so only the messages that matched are masked, and then scanned again. */
async function scanMasked(
  session: Session,
  messages: Message[],
  job: ScanJob,
  reader: Reader,
): Promise<ScanResult['hits']> {
  const matched = new Set(scanSession(session, messages, job).map(([{ messageId }]) => messageId));
  if (matched.size === 0) return [];
  const { maskMessages } = await import('../export/masked-messages');
  const found = messages.filter(({ id }) => matched.has(id));
  return scanSession(session, await maskMessages(found, [session], reader), job);
}

export async function scanSessions(job: ScanJob, reader: Reader): Promise<ScanResult> {
  const result: ScanResult = { hits: [], skipped: [], failures: [] };
  for await (const { session, messages, failure } of read(job, reader)) {
    if (failure) result.failures.push(failure);
    result.skipped.push(...skippedRowsOf(messages));
    result.hits = result.hits.concat(
      job.masksSecrets ? await scanMasked(session, messages, job, reader) : scanSession(session, messages, job),
    );
    if (result.hits.filter(([, mark]) => !mark).length >= job.limit) break;
  }
  // A copy, because each snippet would otherwise keep its whole passage in memory.
  return structuredClone(result);
}
