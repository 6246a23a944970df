import type { Database, Row } from './database';
import type { Project, Session, Usage } from './description';
import type { EventLog } from './event-log';
import { HISTORY_END, HISTORY_START } from './plan';
import type { Random } from './random';

export interface Destination {
  database: Pick<Database, 'insert'>;
  events: EventLog;
  /** Apart from the stream that describes sessions, so that both layouts get the same history. */
  random: Random;
}

/** How one layout stores a history. */
export interface Writer {
  /** The recorded history whose schema to use. */
  fixture: string;
  /** Whether OpenCode fills the `event` table in this layout. */
  keepsEvents: boolean;
  writeProject(destination: Destination, project: Project): void;
  /** Returns the number of parts written. */
  writeSession(destination: Destination, session: Session): number;
}

export function projectColumns({ id, directory }: Project): Row {
  return {
    id,
    worktree: directory,
    vcs: 'git',
    time_created: HISTORY_START,
    time_updated: HISTORY_END,
    sandboxes: '[]',
  };
}

export function checkoutColumns({ id, directory }: Project): Row {
  return { project_id: id, directory, time_created: HISTORY_START };
}

export function modelJson({ model }: Session) {
  return { id: model.id, providerID: model.providerId, variant: 'default' };
}

export function sessionColumns(session: Session, usage: Usage): Row {
  return {
    id: session.id,
    project_id: session.project.id,
    parent_id: session.parentId ?? null,
    slug: session.slug,
    directory: session.project.directory,
    path: '',
    title: session.title,
    cost: usage.cost,
    tokens_input: usage.input,
    tokens_output: usage.output,
    tokens_reasoning: usage.reasoning,
    tokens_cache_read: usage.cacheRead,
    tokens_cache_write: usage.cacheWrite,
    agent: session.agent,
    model: JSON.stringify(modelJson(session)),
    time_created: session.createdAt,
    time_updated: session.updatedAt,
    time_archived: session.archivedAt ?? null,
  };
}
