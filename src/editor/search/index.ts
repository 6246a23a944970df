import * as vscode from 'vscode';
import type { OnSession } from '../actions/pick-session';
import { registerCommands } from '../commands';
import type { History } from '../history';
import type { Store } from '../stored/store';
import { disableMeaning, enableMeaning, isMeaningOn } from './meaning';
import { SearchPalette } from './palette';
import { RememberedSearches } from './remembered';
import { ResultsView } from './results-view';
import type { Search } from './run-search';

/** With nothing selected, the problem under the cursor, or else its line. */
function editorSelection(): string {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return '';
  const { document, selection } = editor;
  if (!selection.isEmpty) return document.getText(selection);
  const problem = vscode.languages.getDiagnostics(document.uri).find(({ range }) => range.contains(selection.active));
  return problem?.message ?? document.lineAt(selection.active).text;
}

/** The stable API reaches a terminal's selection only through the clipboard, which is put back. */
async function terminalSelection(): Promise<string> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  await clipboard.writeText('');
  try {
    await vscode.commands.executeCommand('workbench.action.terminal.copySelection');
    return await clipboard.readText();
  } finally {
    await clipboard.writeText(before);
  }
}

export function registerSearch(
  history: History,
  store: Store,
  state: vscode.Memento,
  onSession: OnSession,
): vscode.Disposable {
  const remembered = new RememberedSearches(store, state);
  const results = new ResultsView(history);
  const searchFor = (selection: string): Promise<void> => {
    if (!selection.trim()) throw new Error('Select an error message or other text first.');
    return results.showPastFixes(selection);
  };
  const openPalette = (search?: Search): void =>
    new SearchPalette(history, remembered, (chosen) => results.showSearch(chosen)).show(search);
  const commands = registerCommands({
    search: () => openPalette(),
    enableSemantic: async (search?: Search) => (await enableMeaning(history)) && search && openPalette(search),
    disableSemantic: () => disableMeaning(history),
    findSimilar: onSession(async ({ sessionId }) => {
      if ((await isMeaningOn(history)) || (await enableMeaning(history))) await results.showSimilar(sessionId);
    }),
    searchSelection: () => searchFor(editorSelection()),
    searchTerminalSelection: async () => searchFor(await terminalSelection()),
  });
  return vscode.Disposable.from(results, commands);
}
