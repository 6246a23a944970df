import * as vscode from 'vscode';
import { onSettingChange } from '../settings';
import type { Launch } from './launcher';

/** Offers the MCP server to the editor's own agents. The editor starts it when one first needs it. */
export function registerEditorServer(launch: () => Launch, version: string): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    changed,
    onSettingChange(['dataFolders'], () => changed.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.lm.registerMcpServerDefinitionProvider('sessionLens.mcp', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions() {
        const { runtime, script, flags } = launch();
        const folder = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === 'file')?.uri;
        const given = [script, ...flags, 'mcp', '--project', folder?.fsPath ?? 'all'];
        const env = { ELECTRON_RUN_AS_NODE: '1' };
        const server = new vscode.McpStdioServerDefinition('Session Lens', runtime, given, env, version);
        server.cwd = folder;
        return [server];
      },
    }),
  );
}
