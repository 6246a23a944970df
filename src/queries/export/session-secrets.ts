// A secret that one message gives away must be masked in the others, however few of them a question reads.
import { LRUCache } from 'lru-cache';
import { callsOf } from '../../opencode/content';
import type { Message, Session } from '../../opencode/model';
import type { Reader } from '../../opencode/reader';
import { entryOf } from '../../shared/collections';
import { withoutUncheckable } from './checkable';
import { findLabelledSecrets } from './secrets';

const REMEMBERED_MESSAGES = 200_000;
const BATCH_MESSAGES = 300;

interface Learned {
  marker: string;
  secrets: Set<string>;
  /** Messages that can no longer change, so that a running session is not read whole at every step. */
  settled: Set<string>;
}

const memos = new WeakMap<Reader, LRUCache<string, Learned>>();

function isSettled(message: Message): boolean {
  const isWritten = message.role !== 'assistant' || message.completedAt !== undefined;
  return isWritten && callsOf(message).every(({ status }) => status !== 'running');
}

async function learn(session: Session, marker: string, reader: Reader, earlier?: Learned): Promise<Learned> {
  const [secrets, settled] = [new Set(earlier?.secrets), new Set(earlier?.settled)];
  const [entries = []] = await reader.entries([session]);
  const unread = entries.filter(({ head }) => !settled.has(head.id));
  // The newest message may still be getting its parts.
  const newest = entries.at(-1)?.head.id;
  for (let start = 0; start < unread.length; start += BATCH_MESSAGES) {
    const messages = await reader.load(unread.slice(start, start + BATCH_MESSAGES));
    // A copy, because each secret would otherwise keep all the text around it in memory.
    for (const secret of structuredClone(findLabelledSecrets(withoutUncheckable(messages)))) secrets.add(secret);
    for (const message of messages) if (message.id !== newest && isSettled(message)) settled.add(message.id);
  }
  return { marker, secrets, settled };
}

export async function secretsOfSessions(sessions: Session[], reader: Reader): Promise<string[]> {
  const memo = entryOf(
    memos,
    reader,
    () =>
      new LRUCache<string, Learned>({
        maxSize: REMEMBERED_MESSAGES,
        sizeCalculation: ({ settled }) => settled.size + 1,
      }),
  );
  const markers = await reader.markers(sessions);
  const secrets: string[][] = [];
  for (const [index, session] of sessions.entries()) {
    const marker = markers[index] as string;
    const earlier = memo.get(session.id);
    const learned = earlier?.marker === marker ? earlier : await learn(session, marker, reader, earlier);
    memo.set(session.id, learned);
    secrets.push([...learned.secrets]);
  }
  return secrets.flat();
}
