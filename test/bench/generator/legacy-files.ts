import { existsSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Row } from './database';

/** Takes the rows of the 1.x tables, and stores them as releases up to 1.1 did: a file each. */
export class LegacyFiles {
  readonly bytes = 0;

  constructor(private readonly storage: string) {
    if (existsSync(storage)) throw new Error(`${storage} exists already, and could be a real history`);
  }

  insert(table: string, row: Row): void {
    const { id, session_id: sessionID, message_id: messageID, project_id: projectID } = row;
    const time = { created: row.time_created, updated: row.time_updated, archived: row.time_archived ?? undefined };
    const save = (parent: unknown, fields: object) => {
      const folder = join(this.storage, table, String(parent));
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `${id}.json`), JSON.stringify({ id, ...fields }, null, 2));
      if (table === 'message') utimesSync(folder, new Date(Number(time.created)), new Date(Number(time.created)));
    };
    const { slug, directory, title, worktree, vcs, parent_id: parent } = row;
    if (table === 'project') save('', { worktree, vcs, sandboxes: [], time });
    if (table === 'session')
      save(projectID, { slug, version: '1.1.65', projectID, parentID: parent ?? undefined, directory, title, time });
    if (table === 'message') save(sessionID, { sessionID, ...JSON.parse(String(row.data)) });
    if (table === 'part') save(messageID, { sessionID, messageID, ...JSON.parse(String(row.data)) });
  }
}
