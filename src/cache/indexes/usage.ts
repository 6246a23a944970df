import type { Message, Session } from '../../opencode/model';
import { sumOf } from '../../shared/collections';
import { copyMark } from '../fork-copies';
import type { IndexView } from '../index-view';
import { packed, unpacked } from '../packed-numbers';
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
  if (!usage) return undefined;
  const { cost, input, output, reasoning, cacheRead, cacheWrite } = usage;
  if (!(cost || input || output || reasoning || cacheRead || cacheWrite)) return undefined;
  return {
    time,
    provider,
    model,
    agent,
    cost,
    input,
    output,
    reasoning,
    cacheRead,
    cacheWrite,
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

type Names = [provider: string, model: string, agent: string];

const NUMBERS_PER_REQUEST = 10;

/** Every cost query reads all requests, so a session's are stored as one blob, which points into a list of names. */
export const usageIndex: IndexDefinition = {
  depth: 'usage',
  schema: 'CREATE TABLE usage (slot INTEGER PRIMARY KEY, unattributed REAL, names TEXT, requests BLOB)',
  start: (shard) => ({
    add(slot, session, messages) {
      const names: Names[] = [];
      const numbers: number[] = [];
      for (const r of messages.map(requestOf)) {
        if (!r) continue;
        let name = names.findIndex((own) => own[0] === r.provider && own[1] === r.model && own[2] === r.agent);
        if (name < 0) name = names.push([r.provider, r.model, r.agent]) - 1;
        numbers.push(name, r.time, r.cost, r.input, r.output, r.reasoning, r.cacheRead, r.cacheWrite);
        numbers.push(Number(r.isCompaction), r.copyMark);
      }
      shard.run('INSERT INTO usage VALUES (?, ?, ?, ?)', [
        slot,
        unattributedCost(session, messages),
        JSON.stringify(names),
        packed(new Float64Array(numbers)),
      ]);
    },
  }),
};

function decode([unattributed, json, blob]: [number, string, Uint8Array]): SessionUsage {
  const names = JSON.parse(json) as Names[];
  const numbers = unpacked(Float64Array, blob);
  const requests: Request[] = [];
  for (let at = 0; at < numbers.length; at += NUMBERS_PER_REQUEST) {
    const own = names[numbers[at] as number] as Names;
    requests.push({
      time: numbers[at + 1] as number,
      provider: own[0],
      model: own[1],
      agent: own[2],
      cost: numbers[at + 2] as number,
      input: numbers[at + 3] as number,
      output: numbers[at + 4] as number,
      reasoning: numbers[at + 5] as number,
      cacheRead: numbers[at + 6] as number,
      cacheWrite: numbers[at + 7] as number,
      isCompaction: numbers[at + 8] === 1,
      copyMark: numbers[at + 9] as number,
    });
  }
  return { requests, unattributed };
}

/** Fork copies are still among the requests. */
export function readUsage(view: IndexView): [Session, SessionUsage][] {
  return view.perSession('SELECT slot, unattributed, names, requests FROM usage', decode);
}
