import type * as vscode from 'vscode';
import { oneLine } from '../../shared/format';
import type { SessionLink } from '../../shared/links';
import { registerCommands } from '../commands';
import type { History } from '../history';
import type { Activity } from '../live/activity';
import { serverSettings, setServerPassword } from '../live/server';
import type { Store } from '../stored/store';
import { editNote, editTags } from './annotate';
import { copyContext, exportSession } from './export';
import type { OnSession } from './pick-session';
import { copyResumeCommand, fork, remove, rename, resume, setArchived, type Subject } from './through-opencode';

interface ActionParts {
  history: History;
  store: Store;
  activity: Activity;
  secrets: vscode.SecretStorage;
  onSession: OnSession;
}

export function registerActions({ history, store, activity, secrets, onSession }: ActionParts): vscode.Disposable {
  const throughOpenCode = (act: (subject: Subject) => Promise<void>): ((given?: SessionLink) => Promise<void>) =>
    onSession(async ({ sessionId, file }) => {
      const details = await history.ask('session-details', { sessionId }, { file });
      const target = { id: details.session.id, directory: details.session.directory, copies: details.copies };
      if (details.session.untitled) {
        const { goal } = await history.ask('session-summary', { sessionId }, { file });
        details.session.title = goal ? oneLine(goal.text, 120) : details.session.title; // as its row shows it
      }
      await act({ ...details, target, server: await serverSettings(secrets) });
    });
  return registerCommands({
    resume: throughOpenCode(resume),
    copyResumeCommand: throughOpenCode(copyResumeCommand),
    fork: throughOpenCode(fork),
    rename: throughOpenCode(rename),
    archive: throughOpenCode((subject) => setArchived(subject, true)),
    unarchive: throughOpenCode((subject) => setArchived(subject, false)),
    delete: throughOpenCode(remove),
    export: onSession((link) => exportSession(history, link)),
    copyContext: onSession((link) => copyContext(history, link)),
    pin: onSession(({ sessionId }) => store.annotate(sessionId, { pinned: true })),
    unpin: onSession(({ sessionId }) => store.annotate(sessionId, { pinned: undefined })),
    editTags: onSession(({ sessionId }) => editTags(store, sessionId)),
    editNote: onSession(({ sessionId }) => editNote(store, sessionId)),
    watch: onSession(({ sessionId }) => activity.setWatched(sessionId, true)),
    unwatch: onSession(({ sessionId }) => activity.setWatched(sessionId, false)),
    setServerPassword: () => setServerPassword(secrets),
  });
}
