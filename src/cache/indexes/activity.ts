import {
  callsOf,
  hasProviderError,
  linesChanged,
  isPrompt,
  isUnfinished,
  lastActivityOf,
  spokenText,
} from '../../opencode/content';
import { isUntitled } from '../../opencode/layouts/session-info';
import type { Message, Session } from '../../opencode/model';
import { distinct } from '../../shared/collections';
import { oneLine } from '../../shared/format';
import { copyMark } from '../fork-copies';
import type { IndexView } from '../index-view';
import type { IndexDefinition } from './definition';
import { insertOutline, OUTLINES_SCHEMA } from './outlines';
import { insertTouches, TOUCHES_SCHEMA } from './touches';

/** What lists show of a session without opening it. */
export interface SessionFacts {
  /** Only where it stands in for a title. */
  firstPrompt?: string;
  messages: number;
  agents: string[];
  models: string[];
  /** Failed tool calls and provider errors. */
  errors: number;
  endedInError: boolean;
  unfinished: boolean;
  lastActivityAt: number;
  /** The copy mark of the last message that a fork inherited, which identifies its source. */
  forkPoint?: number;
  files: number;
  added: number;
  removed: number;
}

export type StoredCall = [
  time: number,
  tool: string,
  failed: 0 | 1,
  provider: string,
  model: string,
  agent: string,
  copyMark: number,
  added: number,
  removed: number,
];

function factsOf(session: Session, messages: Message[]): SessionFacts {
  const own = messages.filter(({ inherited }) => !inherited);
  const edits = own
    .filter(({ undone }) => !undone)
    .flatMap(callsOf)
    .flatMap((call) => call.edits ?? []);
  const prompt = isUntitled(session.title) ? messages.find(isPrompt) : undefined;
  const last = own.findLast(({ role, error }) => role === 'assistant' || error);
  const lastCopy = messages.findLast(({ inherited }) => inherited);
  return {
    firstPrompt: prompt && oneLine(spokenText(prompt), 120),
    messages: messages.length,
    agents: distinct(messages.map(({ agent }) => agent)),
    models: distinct(messages.map(({ model }) => model)),
    errors:
      own.filter(hasProviderError).length + own.flatMap(callsOf).filter(({ status }) => status === 'failed').length,
    endedInError: last !== undefined && hasProviderError(last),
    unfinished: isUnfinished(messages),
    lastActivityAt: lastActivityOf(messages),
    forkPoint: lastCopy && copyMark(lastCopy),
    files: new Set(edits.map(({ path }) => path)).size,
    ...linesChanged(edits),
  };
}

export const activityIndex: IndexDefinition = {
  depth: 'content',
  schema: `CREATE TABLE facts (slot INTEGER PRIMARY KEY, json TEXT);
           CREATE TABLE calls (slot INTEGER PRIMARY KEY, json TEXT); ${TOUCHES_SCHEMA}; ${OUTLINES_SCHEMA}`,
  start: (shard) => ({
    add(slot, session, messages) {
      const calls = messages.flatMap((message) => {
        const { createdAt, provider = 'unknown', model = 'unknown', agent = 'unknown' } = message;
        return callsOf(message).map(({ tool, status, edits = [] }): StoredCall => {
          const { added, removed } = linesChanged(message.undone ? [] : edits);
          return [
            createdAt,
            tool,
            status === 'failed' ? 1 : 0,
            provider,
            model,
            agent,
            copyMark(message),
            added,
            removed,
          ];
        });
      });
      shard.run('INSERT INTO facts VALUES (?, ?)', [slot, JSON.stringify(factsOf(session, messages))]);
      shard.run('INSERT INTO calls VALUES (?, ?)', [slot, JSON.stringify(calls)]);
      insertTouches(shard, slot, messages);
      insertOutline(shard, slot, messages);
    },
  }),
};

export function readFacts(view: IndexView): [Session, SessionFacts][] {
  return view.perSession('SELECT slot, json FROM facts', ([json]: [string]) => JSON.parse(json) as SessionFacts);
}

/** Fork copies are still among the calls. */
export function readCalls(view: IndexView): [Session, StoredCall[]][] {
  return view.perSession('SELECT slot, json FROM calls', ([json]: [string]) => JSON.parse(json) as StoredCall[]);
}
