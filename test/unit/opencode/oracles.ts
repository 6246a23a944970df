// What a fixture should give, worked out from OpenCode's exports and real SQLite, with none of the product's code.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from '../../support/fixtures';
import { selectFrom } from '../../support/written-history';

export function exportsOf({ root }) {
  const folder = join(root, 'oracle/export');
  return readdirSync(folder).map((name) => ({ file: join(folder, name), ...readJson(folder, name) }));
}

const isWordsOrCall = ({ type }) => ['text', 'reasoning', 'tool'].includes(type);

/** The prompts and replies of an export, each as its id, role, and a line for each text or tool call. */
export function exportedConversation({ messages }) {
  // Early releases export two messages of the same millisecond in either order.
  const byTimeAndId = ({ info: a }, { info: b }) => (a ? a.time.created - b.time.created || (a.id < b.id ? -1 : 1) : 0);
  return messages.toSorted(byTimeAndId).flatMap((message) => {
    const { id, role = message.type } = message.info ?? message;
    if (role !== 'user' && role !== 'assistant') return [];
    const parts = message.parts ?? message.content ?? [{ type: 'text', text: message.text }];
    const lines = parts.filter(isWordsOrCall).map(({ type, text, tool, name, state }) => {
      if (type !== 'tool') return [type, text];
      const output = state.output ?? state.content?.flatMap((piece) => piece.text ?? []).join('\n');
      return [tool ?? name, state.input, state.status === 'completed' ? output : undefined];
    });
    return [{ id, role, lines }];
  });
}

/** The same shape, from a transcript. */
export function shownConversation(messages) {
  return messages
    .filter(({ role }) => role !== 'system')
    .map(({ id, role, parts }) => ({
      id,
      role,
      lines: parts.filter(isWordsOrCall).map(({ type, text, tool, input, output, status, exitCode, error }) => {
        if (type !== 'tool') return [type, text];
        const hasRun = status === 'completed' || exitCode || error === 'Timed out or interrupted';
        return [tool, input, hasRun || tool === 'invalid' ? output : undefined];
      }),
    }));
}

function legacyMessages(storage) {
  const filesUnder = (folder) =>
    readdirSync(join(storage, folder), { recursive: true })
      .filter((name) => name.endsWith('.json'))
      .map((name) => readJson(storage, folder, name));
  const sessions = new Map(filesUnder('session').map((session) => [session.id, session]));
  return filesUnder('message')
    .filter(({ sessionID }) => sessions.has(sessionID))
    .map((data) => ({ id: data.id, data, isCopy: data.time.created < sessions.get(data.sessionID).time.created }));
}

function tableMessages(database) {
  const tables = selectFrom(database, 'name', 'sqlite_master').flat();
  return [
    ['message', 'session'],
    ['session_message', 'session_v2'],
    ['session_message', 'session'],
  ]
    .filter((pair) => pair.every((table) => tables.includes(table)))
    .flatMap(([messages, sessions]) =>
      selectFrom(
        database,
        'm.id, m.data, m.time_created < s.time_created',
        `${messages} m JOIN ${sessions} s ON s.id = m.session_id`,
      ),
    )
    .map(([id, json, isCopy]) => ({ id, data: JSON.parse(json), isCopy }));
}

/** Real SQLite changes the folder, so give it a copy of its own. Every fork in the fixtures still has its source. */
export function independentTotal({ dataDir, database }, { outputIncludesReasoning }) {
  const storage = join(dataDir, 'storage');
  const rows = [
    ...(existsSync(join(storage, 'session')) ? legacyMessages(storage) : []),
    ...(existsSync(database) ? tableMessages(database) : []),
  ];
  const requests = new Map(rows.filter(({ data, isCopy }) => data.tokens && !isCopy).map(({ id, data }) => [id, data]));
  const sum = (amountOf) => [...requests.values()].reduce((total, data) => total + amountOf(data), 0);
  return {
    cost: sum(({ cost }) => cost),
    input: sum(({ tokens }) => tokens.input),
    output: sum(({ tokens }) => tokens.output - (outputIncludesReasoning ? tokens.reasoning : 0)),
    reasoning: sum(({ tokens }) => tokens.reasoning),
    cacheRead: sum(({ tokens }) => tokens.cache.read),
    cacheWrite: sum(({ tokens }) => tokens.cache.write),
  };
}
