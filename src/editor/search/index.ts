import * as vscode from 'vscode';
import { registerCommands } from '../commands';
import type { History } from '../history';
import type { Store } from '../stored/store';
import { SearchPalette } from './palette';
import { RememberedSearches } from './remembered';
import { ResultsView } from './results-view';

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

export function registerSearch(history: History, store: Store, state: vscode.Memento): vscode.Disposable {
  const remembered = new RememberedSearches(store, state);
  const results = new ResultsView(history);
  const searchFor = (selection: string): Promise<void> => {
    if (!selection.trim()) throw new Error('Select an error message or other text first.');
    return results.showPastFixes(selection);
  };
  const commands = registerCommands({
    search: () => new SearchPalette(history, remembered, (search) => results.showSearch(search)).show(),
    searchSelection: () => searchFor(editorSelection()),
    searchTerminalSelection: async () => searchFor(await terminalSelection()),
  });
  return vscode.Disposable.from(results, commands);
}
