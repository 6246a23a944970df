import type * as vscode from 'vscode';
import { registerActions } from './editor/actions';
import { sessionChooser } from './editor/actions/pick-session';
import { registerAgents } from './editor/agents';
import { registerDashboard } from './editor/costs/dashboard';
import { registerStatusBar } from './editor/costs/status-bar';
import { registerBlame } from './editor/files/blame';
import { registerCodeLens } from './editor/files/code-lens';
import { registerDiffs } from './editor/files/diffs';
import { FileHistoryView } from './editor/files/history-view';
import { History } from './editor/history';
import { registerInvestigation } from './editor/investigate';
import { Activity } from './editor/live/activity';
import { registerSearch } from './editor/search';
import { registerSessionsView } from './editor/sessions';
import { SessionList } from './editor/sessions/session-list';
import { registerSourceCommands } from './editor/sources';
import { registerDiagnostics } from './editor/sources/diagnostics';
import { registerSourcesView } from './editor/sources/sources-view';
import { keepCacheCurrent } from './editor/sources/upkeep';
import { Store } from './editor/stored/store';
import { Transcripts } from './editor/transcript/transcripts';

export function activate(context: vscode.ExtensionContext): void {
  const { secrets, workspaceState, globalState, extensionUri } = context;
  const history = new History(context.asAbsolutePath('dist/worker.js'), workspaceState);
  const store = new Store(context.globalStorageUri);
  const list = new SessionList(history);
  const activity = new Activity(history, secrets);
  const transcripts = new Transcripts({ context, history, store, activity });
  const onSession = sessionChooser(history, () => transcripts.active);
  context.subscriptions.push(
    ...[history, store, list, activity, transcripts],
    registerSessionsView({ history, list, store, activity, state: workspaceState }),
    registerSourcesView(list),
    registerDiagnostics(history, context.extension),
    registerSourceCommands(history, context),
    registerActions({ history, store, activity, secrets, onSession }),
    registerSearch(history, store, globalState, onSession),
    new FileHistoryView(history),
    registerCodeLens(history),
    registerBlame(history),
    registerDiffs(history, onSession),
    registerDashboard(history, extensionUri, onSession),
    registerInvestigation(history, extensionUri),
    registerStatusBar(history),
    registerAgents(context),
    keepCacheCurrent(history),
  );
}
