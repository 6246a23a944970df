import * as vscode from 'vscode';
import type { SessionLink } from '../../shared/links';
import type { History } from '../history';
import { fullOutputUri } from '../files/recorded-documents';
import { asLabel } from '../text';

export async function openRecordedFile(
  history: History,
  { sessionId, file }: SessionLink,
  recorded: string,
): Promise<void> {
  const { path } = await history.ask('local-file', { sessionId, path: recorded, folders: history.folders }, { file });
  if (!path) return void vscode.window.showInformationMessage(asLabel(`${recorded} is not on this machine.`, 400));
  const uri = vscode.Uri.file(path);
  const isFolder = (await vscode.workspace.fs.stat(uri)).type & vscode.FileType.Directory;
  await vscode.commands.executeCommand(isFolder ? 'revealInExplorer' : 'vscode.open', uri);
}

export async function openFullOutput(
  history: History,
  { sessionId, file }: SessionLink,
  recorded: string,
): Promise<void> {
  const { path } = await history.ask('full-output', { sessionId, path: recorded }, { file });
  if (!path) return void vscode.window.showInformationMessage('OpenCode no longer has the full output.');
  // The file is OpenCode's, so it opens where it cannot be saved.
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument(fullOutputUri({ sessionId, file }, recorded)),
  );
}
