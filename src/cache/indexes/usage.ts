import type { Message, Session } from '../../opencode/model';
import { sumOf } from '../../shared/collections';
import { copyMark } from '../fork-copies';
import type { IndexView } from '../index-view';
import type { IndexDefinition } from './definition';

/** One model request. */
export interface Request {
  time: number;
  provider: string;
  model: string;
  agent: string;
  cost: number;
  input: number;
  output: number;
  reasoning: number;
  cacheRead: number;
  cacheWrite: number;
  isCompaction: boolean;
  copyMark: number;
}

export interface SessionUsage {
  requests: Request[];
  /** In the session's own total but in none of its messages: titles and reverted turns. */
  unattributed: number;
}

/** Undefined for a message that used nothing, such as a prompt or a refused request. */
export function requestOf(message: Message): Request | undefined {
  const { usage, createdAt: time, provider = 'unknown', model = 'unknown', agent = 'unknown' } = message;
  if (!usage || !Object.values(usage).some(Boolean)) return undefined;
  return {
    time,
    provider,
    model,
    agent,
    ...usage,
    isCompaction: message.isCompaction === true,
    copyMark: copyMark(message),
  };
}

function unattributedCost({ copies }: Session, messages: Message[]): number {
  const { totalCost, forkedFrom, importedAt = 0 } = copies.find(({ layout }) => layout === '2.x') ?? {};
  if (totalCost === undefined) return 0;
  // A 2.x fork starts from zero, while one imported from 1.x keeps its copies' cost. Later 1.x work is in neither.
  const counted = messages.filter(
    ({ inherited, onlyIn, createdAt }) => !(inherited && forkedFrom) && (!onlyIn || createdAt < importedAt),
  );
  const rest = totalCost - sumOf(counted, ({ usage }) => usage?.cost ?? 0);
  return rest > 1e-9 ? rest : 0;
}

type StoredRequest = [number, string, string, string, number, number, number, number, number, number, 0 | 1, number];

/** Every cost query reads all requests, so a session's are stored as one value. */
export const usageIndex: IndexDefinition = {
  depth: 'usage',
  schema: 'CREATE TABLE usage (slot INTEGER PRIMARY KEY, unattributed REAL, requests TEXT)',
  start: (shard) => ({
    add(slot, session, messages) {
      const stored = messages
        .flatMap((message) => requestOf(message) ?? [])
        .map((r): StoredRequest => [
          r.time,
          r.provider,
          r.model,
          r.agent,
          r.cost,
          r.input,
          r.output,
          r.reasoning,
          r.cacheRead,
          r.cacheWrite,
          r.isCompaction ? 1 : 0,
          r.copyMark,
        ]);
      shard.run('INSERT INTO usage VALUES (?, ?, ?)', [
        slot,
        unattributedCost(session, messages),
        JSON.stringify(stored),
      ]);
    },
  }),
};

function decode([unattributed, json]: [number, string]): SessionUsage {
  const requests = (JSON.parse(json) as StoredRequest[]).map((r): Request => ({
    time: r[0],
    provider: r[1],
    model: r[2],
    agent: r[3],
    cost: r[4],
    input: r[5],
    output: r[6],
    reasoning: r[7],
    cacheRead: r[8],
    cacheWrite: r[9],
    isCompaction: r[10] === 1,
    copyMark: r[11],
  }));
  return { requests, unattributed };
}

/** Fork copies are still among the requests. */
export function readUsage(view: IndexView): [Session, SessionUsage][] {
  return view.perSession('SELECT slot, unattributed, requests FROM usage', decode);
}
