import * as vscode from 'vscode';
import type { CostHost, CostPage, CostTarget } from '../../shared/pages';
import type { OnSession } from '../actions/pick-session';
import { registerCommands, runCommand, showFailure } from '../commands';
import type { History } from '../history';
import { onSettingChange, setting } from '../settings';
import { connectPage } from '../webview-page';
import { exportCosts } from './export';

const VIEW_TYPE = 'sessionLens.costs';

/** The cost dashboard, of which a window has at most one. */
export function registerDashboard(history: History, extensionUri: vscode.Uri, onSession: OnSession): vscode.Disposable {
  let showIn: ((target: CostTarget) => void) | undefined;

  const adopt = (panel: vscode.WebviewPanel, first?: CostTarget): void => {
    let [pending, isListening] = [first, false];
    const extras = (): object => ({ prices: setting('prices') });
    const host: CostHost = {
      start() {
        const target = pending;
        [pending, isListening] = [undefined, true];
        return target;
      },
      openSession: ({ sessionId, messageId }) =>
        runCommand('_openSessionIn', panel.viewColumn, { sessionId, messageId }),
      export: (filters) => void exportCosts(history, { ...filters, ...extras() }).catch(showFailure),
      editPrices: () => void vscode.commands.executeCommand('workbench.action.openSettings', 'sessionLens.prices'),
    };
    const queries = ['cost-dashboard', 'session-cost', 'productivity'] as const;
    const page = connectPage<CostPage>(panel, {
      name: 'cost',
      extensionUri,
      history,
      queries: [...queries],
      extras,
      host,
    });
    const prices = onSettingChange(['prices'], () => page.historyChanged.asEvent());
    showIn = (target) => {
      if (isListening) void page.show.asEvent(target);
      else pending = target;
      panel.reveal();
    };
    panel.onDidChangeViewState(() => (isListening &&= panel.visible));
    panel.onDidDispose(() => {
      prices.dispose();
      showIn = undefined;
    });
  };

  const show = (target: CostTarget): void => {
    if (showIn) showIn(target);
    else adopt(vscode.window.createWebviewPanel(VIEW_TYPE, 'OpenCode Costs', vscode.ViewColumn.Active), target);
  };

  return vscode.Disposable.from(
    registerCommands({ showCosts: () => show({}), showSessionCost: onSession(({ sessionId }) => show({ sessionId })) }),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel) => Promise.resolve(showIn ? void panel.dispose() : adopt(panel)),
    }),
  );
}
