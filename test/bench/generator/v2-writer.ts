import { ownTurns, type Session } from './description';
import { sumUsage } from './usage';
import { outcomeOf, v2Messages } from './v2-messages';
import { checkoutColumns, projectColumns, sessionColumns, type Writer } from './writer';

/** Each streamed piece of a message takes a number too, which leaves gaps. */
const SEQUENCE_STRIDE = 7;

function sessionRow(session: Session) {
  const lastTurn = session.turns.at(-1)!;
  return {
    // In 2.x a fork's totals start at zero.
    ...sessionColumns(session, sumUsage(ownTurns(session))),
    version: '2.2.5',
    fork_session_id: session.forkedFrom?.sessionId ?? null,
    fork_boundary: session.forkedFrom
      ? JSON.stringify({ type: 'through', messageID: session.forkedFrom.messageId })
      : null,
    time_busy: lastTurn.createdAt,
    time_idle: session.updatedAt,
    idle_outcome: outcomeOf(lastTurn),
  };
}

export const v2Writer: Writer = {
  fixture: 'v2-2.2.5',
  keepsEvents: false,

  writeProject({ database }, project) {
    database.insert('project', projectColumns(project));
    database.insert('worktree', checkoutColumns(project));
  },

  writeSession({ database, events, random }, session) {
    database.insert('session_v2', sessionRow(session));
    let seq = 0;
    let parts = 0;
    for (const turn of session.turns) {
      for (const message of v2Messages(random, session, turn)) {
        const { created, completed = created } = message.data.time;
        const data = JSON.stringify(message.data);
        seq += SEQUENCE_STRIDE;
        parts += message.parts;
        database.insert('session_message', {
          id: turn.inherited ? `${session.turns[0]!.id}_${seq}` : message.id,
          session_id: session.id,
          type: message.type,
          seq,
          time_created: created,
          time_updated: completed,
          data,
        });
        if (!turn.inherited && message.type !== 'idle') events.allowForMessage();
        events.record(session.id, created, 'info', data);
      }
    }
    events.endSession(session.id, seq);
    return parts;
  },
};
