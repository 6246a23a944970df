import * as vscode from 'vscode';
import { formatAge } from '../../shared/format';
import type { SessionLink } from '../../shared/links';
import type { History } from '../history';
import { asLabel } from '../text';

export async function pickSession(history: History): Promise<SessionLink | undefined> {
  const { sessions } = await history.ask('list-sessions', { limit: 0 });
  const items = sessions
    .filter(({ parentId }) => !parentId)
    .map(({ id, title, project, updatedAt }) => ({
      sessionId: id,
      label: asLabel(title),
      description: asLabel(`${project} · ${formatAge(updatedAt)}`),
    }));
  const picked = await vscode.window.showQuickPick(items, {
    placeHolder: 'Choose a session',
    matchOnDescription: true,
  });
  return picked && { sessionId: picked.sessionId };
}

/** Makes a command out of an action on a session. */
export type OnSession = (act: (link: SessionLink) => unknown) => (given?: SessionLink) => Promise<void>;

/** A command acts on the row that it was chosen from, else on the active transcript, else on a session picked for it. */
export function sessionChooser(history: History, active: () => SessionLink | undefined): OnSession {
  return (act) => async (given) => {
    const link = given?.sessionId ? given : (active() ?? (await pickSession(history)));
    if (link) await act({ sessionId: link.sessionId, file: link.file });
  };
}
