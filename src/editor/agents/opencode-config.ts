import { basename } from 'node:path';
import * as vscode from 'vscode';
import { applyConfigChange, type ConfigChange, planMcpServer } from '../../opencode/mcp-config';
import { asLabel } from '../text';

const SCHEME = 'session-lens-config';

/** Shows a change as a diff for as long as it takes the user to answer. */
async function isConfirmed(change: ConfigChange): Promise<boolean> {
  // The editor remembers a document by its address, so each showing has its own.
  const uriOf = (side: string): vscode.Uri =>
    vscode.Uri.from({ scheme: SCHEME, path: '/opencode.jsonc', query: side, fragment: String(Date.now()) });
  const [before, after] = [uriOf('before'), uriOf('after')];
  const provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => change[query as 'before' | 'after'].replace(/^\ufeff/, ''),
  });
  try {
    await vscode.commands.executeCommand('vscode.diff', before, after, `${basename(change.path)} (proposed change)`);
    // A dialog would hide the diff, and a notification would go away while it is being read.
    const add = { label: 'Add to Config', description: asLabel(change.path, 1000) };
    const placeHolder = "Let OpenCode's agents read your session history? Escape cancels";
    return (await vscode.window.showQuickPick([add], { placeHolder, ignoreFocusOut: true })) === add;
  } finally {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof vscode.TabInputTextDiff && String(input.modified) === String(after)),
    );
    provider.dispose();
  }
}

export async function addToOpenCode(launcher: string): Promise<void> {
  const change = planMcpServer([launcher, 'mcp']);
  if (change.after === change.before) {
    void vscode.window.showInformationMessage(`Session Lens is already in ${asLabel(change.path, 1000)}.`);
  } else if (await isConfirmed(change)) {
    await applyConfigChange(change);
    void vscode.window.showInformationMessage('Session Lens was added. Restart OpenCode to use it.');
  }
}
