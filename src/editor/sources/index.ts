// Where history comes from: choosing other places, and the demo.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { installDemo } from '../../opencode/demo';
import { registerCommands, runCommand } from '../commands';
import type { History } from '../history';
import { changeSetting, dataFolders } from '../settings';

async function chooseFolder(title: string): Promise<string | undefined> {
  const chosen = await vscode.window.showOpenDialog({ title, canSelectFolders: true, canSelectFiles: false });
  return chosen?.[0]?.fsPath;
}

async function openOther(history: History, options: vscode.OpenDialogOptions): Promise<void> {
  const path = (await vscode.window.showOpenDialog({ ...options, canSelectFiles: true }))?.[0]?.fsPath;
  if (!path) return;
  await history.open({ name: basename(path), path });
  runCommand('sessions.focus');
}

async function openExportFile(history: History, given?: vscode.Uri): Promise<void> {
  const options = { title: 'Open a File Made by "opencode export"', filters: { JSON: ['json'] } };
  const file = (given ?? (await vscode.window.showOpenDialog(options))?.[0])?.fsPath;
  if (!file) return;
  const { sessions } = await history.ask('list-sessions', {}, { file });
  runCommand('openSession', { sessionId: sessions[0]?.id, file });
}

export function registerSourceCommands(history: History, context: vscode.ExtensionContext): vscode.Disposable {
  return registerCommands({
    async addDataFolder() {
      const folder = await chooseFolder('Choose a Folder That Holds opencode.db');
      if (!folder) return;
      await changeSetting('dataFolders', [...new Set([...dataFolders(), folder])]);
      await history.open();
    },
    // The system dialogs of Windows and Linux cannot offer files and folders at once, hence the second command.
    openDataFolder: () =>
      openOther(history, { title: 'Open a Data Folder, a Copied Home Folder or a Database', canSelectFolders: true }),
    openDatabaseFile: () => openOther(history, { title: 'Open an OpenCode Database File' }),
    async openDemo() {
      const target = vscode.Uri.joinPath(context.globalStorageUri, 'demo').fsPath;
      const { dataDir, workspace } = await installDemo(context.asAbsolutePath('media/demo'), target);
      await history.open({ name: 'Demo', path: dataDir, workspace });
      runCommand('sessions.focus');
    },
    openOwnHistory: () => history.open(),
    openExportFile: (file?: vscode.Uri) => openExportFile(history, file),
  });
}
