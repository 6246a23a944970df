import type { Connection, SqlValue } from '../../sqlite/connection';
import { LiveDatabase, type Result } from '../../sqlite/live-database';
import type { Depth, Entry } from '../layouts/entry';
import { skippedRow } from '../layouts/rows';
import { hasTable } from '../layouts/schema';
import {
  layoutsIn,
  readImportTime,
  readProjects,
  readSessionPage,
  readSessionRow,
  type SessionPage,
  type TableLayout,
} from '../layouts/session-tables';
import { listV1Entries, loadV1Message } from '../layouts/v1-tables';
import { listV2Entries, loadV2Message } from '../layouts/v2-tables';
import type { Message, StoredSession } from '../model';
import { RowMarkers } from './row-markers';
import type { Source, SourceContents } from './source';

/** An `opencode.db`, holding the 1.x tables, the 2.x tables or both. */
export class DatabaseSource implements Source {
  readonly #database: LiveDatabase;
  readonly #rowMarkers: RowMarkers;
  /** What each row was last read as, and against which projects. While an agent works, nearly all stay the same. */
  readonly #known = new Map<string, { setting: string; byRow: Map<string, StoredSession | string> }>();
  /** By layout, and then by the id that each page comes after. */
  readonly #pages = new Map<TableLayout, Map<SqlValue, Result<SessionPage>>>();

  constructor(path: string) {
    this.#database = new LiveDatabase(path);
    this.#rowMarkers = new RowMarkers(this.#database);
  }

  state(): Promise<string> {
    return this.#database.state();
  }

  async list(): Promise<SourceContents> {
    const source = this.#database.path;
    const { layouts, projects } = await this.#database.read((connection) => ({
      layouts: layoutsIn(connection).map((layout) => ({ layout, importedAt: readImportTime(connection, layout) })),
      projects: readProjects(connection),
    }));

    const contents: SourceContents = { sessions: [], projects: [...projects.values()], skipped: [] };
    for (const { layout, importedAt } of layouts) {
      const setting = JSON.stringify([importedAt, contents.projects]);
      const before = this.#known.get(layout);
      const known = before?.setting === setting ? before.byRow : undefined;
      const byRow = new Map<string, StoredSession | string>();
      for (const row of await this.#sessionRows(layout)) {
        const session = known?.get(row) ?? readSessionRow(row, source, layout, projects);
        byRow.set(row, session);
        if (typeof session === 'string') {
          contents.skipped.push(skippedRow(session, { source }, 'malformed'));
        } else {
          session.importedAt = importedAt;
          contents.sessions.push(session);
        }
      }
      this.#known.set(layout, { setting, byRow });
    }
    return contents;
  }

  async markers(copies: StoredSession[]): Promise<string[]> {
    const counted = await this.#rowMarkers.of(copies.filter((copy) => copy.sequence === undefined));
    return copies.map((copy) => counted.get(copy) ?? String(copy.sequence));
  }

  entries(copies: StoredSession[]): Promise<Entry[][]> {
    return this.#database.readEach(copies, listEntries);
  }

  load(entries: Entry[], depth: Depth): Promise<Message[]> {
    return this.#database.readEach(entries, (connection, entry) =>
      entry.v2Type === undefined
        ? loadV1Message(connection, entry)
        : loadV2Message(connection, entry, entry.v2Type, depth),
    );
  }

  async #sessionRows(layout: TableLayout): Promise<string[]> {
    const pages = new Map<SqlValue, Result<SessionPage>>();
    for (let next: SqlValue | undefined = ''; next !== undefined;) {
      const after: SqlValue = next;
      const read = (connection: Connection): SessionPage => readSessionPage(connection, layout, after);
      const page: Result<SessionPage> = await this.#database.readAgain(read, this.#pages.get(layout)?.get(after));
      pages.set(after, page);
      next = page.value.next;
    }
    this.#pages.set(layout, pages);
    return [...pages.values()].flatMap(({ value }) => value.rows);
  }
}

function listEntries(connection: Connection, copy: StoredSession): Entry[] {
  if (copy.layout === '2.x') return listV2Entries(connection, copy);
  const entries = listV1Entries(connection, copy);
  // A 1.x session driven through the preview API has its transcript in 2.x's table instead.
  return entries.length === 0 && hasTable(connection, 'session_message') ? listV2Entries(connection, copy) : entries;
}
