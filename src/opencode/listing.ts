import { groupBy } from '../shared/collections';
import type { Located } from './locations';
import { mergeSessions } from './merge';
import type { Project, Session, SkippedRow } from './model';
import { nameProjects } from './project-names';
import type { Reader } from './reader';
import type { SourceContents } from './sources/source';

export interface SourceReport {
  path: string;
  contents?: SourceContents;
  failure?: string;
}

/** The sessions and projects of every source at one moment. */
export class Listing {
  readonly cursor: string;
  readonly located: Located;
  readonly reports: SourceReport[];
  /** Newest first. */
  readonly sessions: Session[];
  readonly byId: ReadonlyMap<string, Session>;
  readonly projects = new Map<string, Project>();
  readonly #reader: Reader;
  #markers: Promise<Map<string, string>> | undefined;
  #projectNames: Map<string, string> | undefined;
  #children: Map<string | null, Session[]> | undefined;

  constructor(cursor: string, located: Located, reports: SourceReport[], reader: Reader) {
    this.cursor = cursor;
    this.located = located;
    this.reports = reports;
    this.#reader = reader;
    this.sessions = mergeSessions(reports.flatMap(({ contents }) => contents?.sessions ?? []));
    this.byId = new Map(this.sessions.map((session) => [session.id, session]));
    for (const project of reports.flatMap(({ contents }) => contents?.projects ?? [])) {
      const known = this.projects.get(project.id) ?? project;
      this.projects.set(project.id, { ...known, roots: [...new Set([...known.roots, ...project.roots])] });
    }
  }

  /** Places that should hold history and could not be read. Their sessions are absent, not deleted. */
  get failedSources(): { path: string; reason: string }[] {
    return [
      ...this.located.empty.filter(({ isProblem }) => isProblem),
      ...this.reports.flatMap(({ path, failure }) => (failure ? [{ path, reason: failure }] : [])),
    ];
  }

  get skippedRows(): SkippedRow[] {
    return this.reports.flatMap(({ contents }) => contents?.skipped ?? []);
  }

  /** Change markers by session id. Dear for older releases, so read only when an index is needed. */
  markers(): Promise<Map<string, string>> {
    return (this.#markers ??= this.#reader.markers(this.sessions).then(
      (markers) => new Map(this.sessions.map(({ id }, index) => [id, markers[index] as string])),
      (error: unknown) => {
        this.#markers = undefined;
        throw error;
      },
    ));
  }

  projectName(session: Session): string {
    this.#projectNames ??= nameProjects(this.sessions, this.projects);
    return this.#projectNames.get(session.id) ?? '';
  }

  /** Subagents at any depth, each after its parent. */
  descendants(session: Session): Session[] {
    this.#children ??= groupBy(
      this.sessions.toSorted((a, b) => a.createdAt - b.createdAt),
      ({ parentId }) => parentId,
    );
    const found = new Set([session]);
    for (const parent of found) for (const child of this.#children.get(parent.id) ?? []) found.add(child);
    return [...found].slice(1);
  }

  /** The session that a subagent was started from, through any depth; otherwise the session itself. */
  topOf(session: Session): Session {
    if (!session.parentId) return session;
    const chain = new Set([session]);
    for (const { parentId } of chain) {
      const parent = this.byId.get(parentId ?? '');
      if (parent) chain.add(parent);
    }
    return [...chain].at(-1) as Session;
  }
}
