import * as vscode from 'vscode';
import { describeTouches } from '../../shared/labels';
import { Refresher } from '../../shared/refresher';
import { commandFor, registerCommands } from '../commands';
import type { History } from '../history';
import { changeSetting, onSettingChange, setting } from '../settings';
import { within } from '../waiting';

/** The editor shows no extension's lenses until all have answered, so a slow answer comes in a second round. */
const PATIENCE_MS = 100;
const REST_MS = 1000;

/** One lens at the top of a file that sessions touched. */
export function registerCodeLens(history: History): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const shown = new WeakMap<vscode.TextDocument, string>();
  const titleOf = (document: vscode.TextDocument): Promise<string> =>
    history.ask('file-lens', { path: document.uri.fsPath }).then(describeTouches, () => '');
  const redrawIfDifferent = (document: vscode.TextDocument, title: string): void => {
    if (title === (shown.get(document) ?? '')) return;
    shown.set(document, title);
    changed.fire();
  };

  const provideCodeLenses = async (document: vscode.TextDocument): Promise<vscode.CodeLens[]> => {
    if (!setting('codeLens.enabled')) return [];
    const coming = titleOf(document);
    const title = (await within(PATIENCE_MS, coming)) ?? shown.get(document) ?? '';
    shown.set(document, title);
    void coming.then((late) => redrawIfDifferent(document, late));
    const command = {
      ...commandFor('showFileHistory', document.uri),
      title,
      tooltip: 'Show the OpenCode sessions that touched this file',
    };
    return title ? [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)] : [];
  };
  const refresher = new Refresher(async () => {
    const editors = setting('codeLens.enabled') ? vscode.window.visibleTextEditors : [];
    for (const { document } of editors)
      if (document.uri.scheme === 'file') redrawIfDifferent(document, await titleOf(document));
  }, REST_MS);

  return vscode.Disposable.from(
    changed,
    refresher,
    history.onDidChange(() => refresher.request()),
    onSettingChange(['codeLens.enabled'], () => changed.fire()),
    vscode.languages.registerCodeLensProvider(
      { scheme: 'file' },
      { onDidChangeCodeLenses: changed.event, provideCodeLenses },
    ),
    registerCommands({
      hideCodeLens: () => changeSetting('codeLens.enabled', false),
      showCodeLens: () => changeSetting('codeLens.enabled', true),
    }),
  );
}
