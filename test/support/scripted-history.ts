import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import type { Action, Model, Session, Turn } from '../bench/generator/description';
import { newCallId, newId } from '../bench/generator/ids';
import { Random } from '../bench/generator/random';
import { NO_USAGE } from '../bench/generator/usage';
import { v1Writer } from '../bench/generator/v1-writer';
import { v2Writer } from '../bench/generator/v2-writer';

const WRITERS = { '1.x': v1Writer, '2.x': v2Writer };
const SESSION_ROWS = {
  '1.x': { part: 'session_id', message: 'session_id', session: 'id' },
  '2.x': { session_message: 'session_id', session_v2: 'id' },
};
const NO_EVENTS = { record() {}, allowForMessage() {}, endSession() {} };

export type Layout = keyof typeof WRITERS;
export const LAYOUTS = Object.keys(WRITERS) as Layout[];

export interface ScriptedStep {
  reasoning?: string;
  reply?: string;
  calls?: Action[];
}

export interface SessionOptions {
  title?: string;
  directory?: string;
  /** By default each directory is a project of its own. */
  projectId?: string;
  agent?: string;
  model?: Partial<Model>;
  parentId?: string;
}

export const command = (command: string, output = '', exit = 0): Action => ({ kind: 'command', command, output, exit });

/** A real database with OpenCode's schema, which a test fills and changes while it is being read. */
export class ScriptedHistory {
  /** The time of the next thing to happen. */
  now = Date.UTC(2026, 0, 10, 12);
  readonly #sqlite;
  readonly #destination;
  readonly #random = new Random(1);
  readonly #projects = new Set<string>();
  #sequence = 0;

  constructor(
    readonly dataDir: string,
    readonly layout: Layout,
  ) {
    mkdirSync(dataDir, { recursive: true });
    const archive = join(import.meta.dirname, `../fixtures/${WRITERS[layout].fixture}.tar.gz`);
    const path = join(dataDir, 'opencode.db');
    const schema = existsSync(path)
      ? ''
      : execFileSync('tar', ['-xzOf', archive, './schema.sql'], { encoding: 'utf8' });
    this.#sqlite = new DatabaseSync(path, { enableForeignKeyConstraints: false });
    this.#sqlite.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; BEGIN; ${schema}; COMMIT`);
    const insert = (table: string, row: object) =>
      this.#sqlite.exec(`INSERT INTO ${table} (${Object.keys(row)}) VALUES (${Object.values(row).map(literal)})`);
    this.#destination = { database: { insert }, events: NO_EVENTS, random: this.#random } as never;
  }

  /** A session, which is stored once it has a turn. */
  start({ title = 'Untold', directory = '/home/dev/shop', agent = 'build', ...rest }: SessionOptions = {}): Session {
    const createdAt = this.#tick();
    return {
      id: newId(this.#random, 'ses', createdAt),
      project: { id: rest.projectId ?? createHash('sha1').update(directory).digest('hex'), directory },
      parentId: rest.parentId,
      title,
      slug: 'slug',
      agent,
      model: { providerId: 'anthropic', id: 'claude-sonnet-4-5', price: 0, usesPatches: false, ...rest.model },
      createdAt,
      updatedAt: createdAt,
      turns: [],
    };
  }

  /** A session of one turn. */
  session(options: SessionOptions, prompt: string, ...steps: ScriptedStep[]): Session {
    const session = this.start(options);
    this.say(session, prompt, ...steps);
    return session;
  }

  say(session: Session, prompt: string, ...steps: ScriptedStep[]): Turn {
    const turn: Turn = { ...this.#stamp(), prompt, inherited: false, steps: [] };
    for (const { calls = [], ...said } of steps.length > 0 ? steps : [{}]) {
      turn.steps.push({
        ...this.#stamp(),
        ...said,
        completedAt: this.#tick(),
        calls: calls.map((call) => ({ ...call, id: newCallId(this.#random) })),
        snapshots: { start: this.#random.hex(40), end: this.#random.hex(40) },
        usage: NO_USAGE,
      });
    }
    session.turns.push(turn);
    this.save(session);
    return turn;
  }

  fork(source: Session): Session {
    const copy = <Item extends { createdAt: number }>(item: Item) => ({
      ...item,
      id: newId(this.#random, 'msg', item.createdAt),
    });
    const fork = {
      ...this.start({ title: 'Fork' }),
      project: source.project,
      model: source.model,
      forkedFrom: { sessionId: source.id, messageId: source.turns.at(-1)!.id },
      turns: source.turns.map((turn) => ({ ...copy(turn), inherited: true, steps: turn.steps.map(copy) })),
    };
    this.save(fork);
    return fork;
  }

  /** Stores the session as it is described now, in one transaction. */
  save(session: Session): void {
    const writer = WRITERS[this.layout];
    session.updatedAt = this.now;
    this.#sqlite.exec('BEGIN');
    this.remove(session);
    if (!this.#projects.has(session.project.id)) writer.writeProject(this.#destination, session.project);
    this.#projects.add(session.project.id);
    writer.writeSession(this.#destination, session);
    this.#markChanged(session);
    this.#sqlite.exec('COMMIT');
  }

  /** A revert that no prompt has yet made final, so that the messages are still stored. */
  stageRevert(session: Session, from: Turn): void {
    const table = this.layout === '1.x' ? 'session' : 'session_v2';
    this.#sqlite.exec(`UPDATE ${table} SET revert = '{"messageID":"${from.id}"}' WHERE id = '${session.id}'`);
    this.#markChanged(session);
  }

  remove({ id }: Session): void {
    for (const [table, column] of Object.entries(SESSION_ROWS[this.layout])) {
      this.#sqlite.exec(`DELETE FROM ${table} WHERE ${column} = '${id}'`);
    }
  }

  close(): void {
    this.#sqlite.close();
  }

  #markChanged({ id }: Session): void {
    this.#sqlite.exec(`REPLACE INTO event_sequence (aggregate_id, seq) VALUES ('${id}', ${++this.#sequence})`);
  }

  #stamp() {
    const createdAt = this.#tick();
    return { id: newId(this.#random, 'msg', createdAt), createdAt };
  }

  #tick(): number {
    return (this.now += 1000);
  }
}

/** Statements are not prepared, because the binding would then keep the file open after `close`. */
function literal(value: unknown): string {
  return typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value);
}
