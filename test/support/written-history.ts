// Small histories written row by row, into the schema that a real OpenCode release created.
import { execFileSync } from 'node:child_process';
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { select } from '../unit/sqlite/select';
import { temporaryFolder } from './temporary';

export const NOON = Date.parse('2026-06-15T12:00:00Z');

const RELEASES = { '1.2': 'v1-1.2.1', '1.x': 'v1-1.19.5', '2.x': 'v2-2.2.5', both: 'upgraded-1.19.5-to-2.2.5' };
const schemas = new Map();

function schemaOf(fixture) {
  const archive = join(import.meta.dirname, `../fixtures/${fixture}.tar.gz`);
  if (!schemas.has(fixture)) schemas.set(fixture, execFileSync('tar', ['-xzOf', archive, './schema.sql']).toString());
  return schemas.get(fixture);
}

function withDatabase(path, use) {
  const sqlite = new DatabaseSync(path, { enableForeignKeyConstraints: false });
  try {
    sqlite.exec('PRAGMA synchronous = OFF');
    return use(sqlite);
  } finally {
    sqlite.close();
  }
}

export const runSql = (path, sql) => withDatabase(path, (sqlite) => sqlite.exec(sql));
export const selectFrom = (path, columns, from) => withDatabase(path, (sqlite) => select(sqlite, columns, from));

export function literal(value) {
  if (value === null || value === undefined) return 'NULL';
  if (typeof value === 'number') return String(value);
  return `'${(typeof value === 'string' ? value : JSON.stringify(value)).replaceAll("'", "''")}'`;
}

/** Rows wait in memory until `save`, which writes them in one transaction. */
export class WrittenHistory {
  #statements = [];
  #count = 0;
  #saves = 0;
  #clock = new Map();

  constructor(release, { dataDir = temporaryFolder(), name = 'opencode.db' } = {}) {
    this.release = release;
    /** Which tables the next rows go to. */
    this.layout = release === '2.x' ? '2.x' : '1.x';
    this.dataDir = dataDir;
    this.database = join(dataDir, name);
    this.sql(schemaOf(RELEASES[release]));
  }

  get sessionTable() {
    return this.layout === '2.x' ? 'session_v2' : 'session';
  }

  get messageTable() {
    return this.layout === '2.x' ? 'session_message' : 'message';
  }

  sql(statement) {
    this.#statements.push(statement);
    return this;
  }

  insert(table, row) {
    return this.sql(`INSERT INTO ${table} (${Object.keys(row)}) VALUES (${Object.values(row).map(literal)})`);
  }

  save() {
    runSql(this.database, `BEGIN; ${this.#statements.splice(0).join(';\n')}; COMMIT`);
    // Tests write faster than the file system's clock ticks.
    utimesSync(this.database, 0, ++this.#saves);
    return this;
  }

  /** As OpenCode does on every write, from 1.17 on. */
  touch(sessionId) {
    if (this.release === '1.2') return this;
    return this.sql(`INSERT INTO event_sequence (aggregate_id, seq) VALUES (${literal(sessionId)}, 1)
                     ON CONFLICT DO UPDATE SET seq = seq + 1`);
  }

  session(id, { at = NOON, ...columns } = {}) {
    const version = { '1.2': '1.2.1', '2.x': '2.2.5' }[this.release] ?? '1.19.5';
    const defaults = { project_id: 'global', slug: id, directory: '/work/shop', title: `Title of ${id}`, version };
    this.#clock.set(id, at);
    return this.insert(this.sessionTable, { id, ...defaults, time_created: at, time_updated: at, ...columns }).touch(
      id,
    );
  }

  remove(sessionId) {
    const tables = this.layout === '2.x' ? ['session_message'] : ['part', 'message'];
    for (const table of tables) this.sql(`DELETE FROM ${table} WHERE session_id = ${literal(sessionId)}`);
    return this.sql(`DELETE FROM ${this.sessionTable} WHERE id = ${literal(sessionId)}`);
  }

  /** A message row as given. Without `at`, it comes a second after the session's last. */
  row(sessionId, type, data, { id, at, parts = [] } = {}) {
    const seq = ++this.#count;
    id ??= `msg_${sessionId}_${String(seq).padStart(4, '0')}`;
    at ??= this.#clock.get(sessionId) + 1000;
    this.#clock.set(sessionId, at);
    const shared = { session_id: sessionId, time_created: at, time_updated: at };
    const stored = typeof data === 'function' ? data(at) : data;
    this.insert(this.messageTable, { id, ...shared, ...(this.layout === '2.x' && { type, seq }), data: stored });
    for (const [index, part] of parts.entries()) {
      const partId = `prt_${id}_${String(index).padStart(2, '0')}`;
      this.insert('part', { id: partId, message_id: id, ...shared, data: part });
    }
    return this.touch(sessionId);
  }

  prompt(sessionId, text, place = {}) {
    if (this.layout === '2.x') return this.row(sessionId, 'user', (created) => ({ time: { created }, text }), place);
    const parts = [{ type: 'text', text }];
    return this.row(sessionId, 'user', (created) => ({ role: 'user', time: { created } }), { ...place, parts });
  }

  /** `calls` are `{ tool, input, output?, metadata?, error? }`, and `more` goes into the row as it is. */
  reply(sessionId, { id, at, text = 'Done.', thought, calls = [], more, ...request } = {}) {
    const { cost = 1, provider = 'acme', model = 'large', agent = 'build', ...counts } = request;
    const { input = 100, output = 10, reasoning = 0, cacheRead = 0, cacheWrite = 0, total } = counts;
    const tokens = { total, input, output, reasoning, cache: { read: cacheRead, write: cacheWrite } };
    const shared = (created) => ({ time: { created, completed: created + 500 }, agent, cost, tokens, finish: 'stop' });
    const parts = [
      ...(thought ? [{ type: 'reasoning', text: thought }] : []),
      ...calls.map(this.layout === '2.x' ? v2Call : v1Call),
      { type: 'text', text },
    ];
    const own =
      this.layout === '2.x'
        ? { model: { providerID: provider, id: model }, content: parts }
        : { role: 'assistant', providerID: provider, modelID: model };
    const place = { id, at, parts: this.layout === '2.x' ? [] : parts };
    return this.row(sessionId, 'assistant', (created) => ({ ...shared(created), ...own, ...more }), place);
  }

  /** Copies every message under a new id, with its time and usage, as both generations do. */
  fork(sourceId, id, at) {
    const isV2 = this.layout === '2.x';
    const [suffix, own, source] = [`_${id}`, id, sourceId].map(literal);
    this.session(id, { at, ...(isV2 && { fork_session_id: sourceId }) });
    const columns = `${isV2 ? 'type, seq, ' : ''}time_created, time_updated, data`;
    this.sql(`INSERT INTO ${this.messageTable} (id, session_id, ${columns})
              SELECT id || ${suffix}, ${own}, ${columns} FROM ${this.messageTable} WHERE session_id = ${source}`);
    if (isV2) return this;
    return this.sql(`INSERT INTO part (id, message_id, session_id, ${columns})
      SELECT id || ${suffix}, message_id || ${suffix}, ${own}, ${columns} FROM part WHERE session_id = ${source}`);
  }
}

function v1Call({ tool, input, output = '', metadata = {}, error }) {
  return { type: 'tool', tool, state: { status: error ? 'error' : 'completed', input, output, metadata, error } };
}

function v2Call({ tool, input, output = '', metadata = {}, error }) {
  const outcome = error ? { status: 'error', error: { message: error } } : { status: 'completed' };
  return {
    type: 'tool',
    name: tool,
    state: { ...outcome, input, content: [{ type: 'text', text: output }], metadata },
  };
}

export const command = (line, output = '', exit = 0) => ({
  tool: 'bash',
  input: { command: line },
  output,
  metadata: { exit },
});

export const edit = (filePath, oldString = 'old', newString = 'new') => ({
  tool: 'edit',
  input: { filePath, oldString, newString },
});
