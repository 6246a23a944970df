import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { formatBytes } from '../shared/format';
import { fileName } from '../shared/paths';
import { asLabel } from './text';

export function askWhereToSave(name: string, extension: string): Thenable<vscode.Uri | undefined> {
  const stem =
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-')
      .slice(0, 60) ?? 'session';
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  return vscode.window.showSaveDialog({ defaultUri: vscode.Uri.joinPath(folder, `${stem}.${extension}`) });
}

export async function saveAndTell(file: vscode.Uri, content: string, remark: string = ''): Promise<void> {
  const bytes = Buffer.from(content);
  await vscode.workspace.fs.writeFile(file, bytes);
  void vscode.window
    .showInformationMessage(`Saved ${asLabel(fileName(file.path))} (${formatBytes(bytes.length)}).${remark}`, 'Open')
    .then((choice) => choice && vscode.commands.executeCommand('vscode.open', file));
}
