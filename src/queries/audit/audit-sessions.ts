// The audit's pass over transcripts, which any thread can do.
import { copyMark } from '../../cache/fork-copies';
import { type Request, requestOf } from '../../cache/indexes/usage';
import { skippedRowsOf } from '../../opencode/content';
import type { Session, SkippedRow } from '../../opencode/model';
import type { Reader } from '../../opencode/reader';
import type { Finding, TimelineEvent } from '../../shared/audit-report';
import { eventsOf } from './events';
import { findingsIn } from './findings';

export type Marked<Item> = [item: Item, copyMark: number];
export type ModelUse = Pick<Request, 'time'> & { name: string; sessionId: string };

export interface AuditedSessions {
  events: Marked<TimelineEvent>[];
  findings: Marked<Finding>[];
  requests: Marked<ModelUse>[];
  /** The values found, so that they can be masked where another session has them without a giveaway. */
  secrets: string[];
  skipped: SkippedRow[];
  failures: string[];
}

export async function auditSessions(
  { sessions, origins }: { sessions: Session[]; origins: Map<string, string> },
  reader: Reader,
): Promise<AuditedSessions> {
  const { findSecrets, maskEach } = await import('../export/secrets');
  const result: AuditedSessions = { events: [], findings: [], requests: [], secrets: [], skipped: [], failures: [] };
  for await (const { session, messages, failure } of reader.each(sessions, 'content')) {
    if (failure) result.failures.push(failure);
    result.skipped.push(...skippedRowsOf(messages));
    const secrets = await findSecrets([session.title, messages]);
    result.secrets.push(...secrets.keys());
    for (const [secret, file] of origins) secrets.set(secret, `Stored in ${file}`);
    for (const [finding, message] of findingsIn(session, messages, secrets))
      result.findings.push([finding, message ? copyMark(message) : 0]);
    for (const message of maskEach(messages, secrets.keys(), origins.keys()).masked) {
      const [mark, request] = [copyMark(message), requestOf(message)];
      for (const event of eventsOf(message, session)) result.events.push([event, mark]);
      if (request)
        result.requests.push([
          { name: `${request.provider}/${request.model}`, time: request.time, sessionId: session.id },
          mark,
        ]);
    }
  }
  // A copy, because each clipped text would otherwise keep the whole of its source in memory.
  return structuredClone(result);
}
