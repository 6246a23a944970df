import { newId } from './ids';
import { sumUsage } from './usage';
import { type V1Message, v1Prompt, v1Reply } from './v1-messages';
import { checkoutColumns, type Destination, projectColumns, sessionColumns, type Writer } from './writer';

function writeMessage({ database, events, random }: Destination, sessionId: string, message: V1Message): void {
  const { id, createdAt, updatedAt } = message;
  const columns = { session_id: sessionId, time_created: createdAt, time_updated: updatedAt };
  const data = JSON.stringify(message.data);
  database.insert('message', { id, ...columns, data });
  events.record(sessionId, createdAt, 'info', data);
  message.parts.forEach((part, index) => {
    const data = JSON.stringify(part);
    database.insert('part', { id: newId(random, 'prt', createdAt, index + 1), message_id: id, ...columns, data });
    events.record(sessionId, createdAt, 'part', data);
  });
}

export const v1Writer: Writer = {
  fixture: 'v1-1.19.5',
  keepsEvents: true,

  writeProject({ database }, project) {
    database.insert('project', projectColumns(project));
    database.insert('project_directory', checkoutColumns(project));
  },

  writeSession(destination, session) {
    const { database, events, random } = destination;
    database.insert('session', {
      // In 1.x a fork's totals count its copies again.
      ...sessionColumns(session, sumUsage(session.turns)),
      title: session.parentId ? `${session.title} (@${session.agent} subagent)` : session.title,
      version: '1.19.5',
      summary_additions: 0,
      summary_deletions: 0,
      summary_files: 0,
    });
    let parts = 0;
    for (const turn of session.turns) {
      const replies = turn.steps.map((step) => v1Reply(session, turn, step));
      for (const message of [v1Prompt(random, session, turn), ...replies]) {
        if (!turn.inherited) events.allowForMessage();
        writeMessage(destination, session.id, message);
        parts += message.parts.length;
      }
    }
    events.endSession(session.id);
    return parts;
  },
};
