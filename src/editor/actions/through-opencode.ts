// Whatever changes or continues a session is done by OpenCode itself.
import { stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import * as control from '../../opencode/server/control';
import type { Answer } from '../../queries/catalogue';
import { oneLine, plural } from '../../shared/format';
import { runCommand } from '../commands';
import { commandLine } from '../shell';
import { asLabel } from '../text';
import { withProgress } from '../waiting';

const SUBAGENTS_NAMED = 10;

export interface Subject extends Answer<'session-details'> {
  server: control.ServerSettings;
  target: control.Target;
}

async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** The session's own folder, or the user's choice when that is gone. */
async function folderToResumeIn(directory: string): Promise<string | undefined> {
  if (await isFolder(directory)) return directory;
  const open = vscode.workspace.workspaceFolders?.[0];
  const choice = await vscode.window.showWarningMessage(
    "This session's folder no longer exists.",
    { modal: true, detail: `It ran in ${oneLine(directory)}. Choose where to resume it.` },
    ...(open ? [`Resume in ${open.name}`] : []),
    'Choose Folder…',
  );
  if (choice !== 'Choose Folder…') return choice && open?.uri.fsPath;
  const chosen = await vscode.window.showOpenDialog({
    canSelectFolders: true,
    canSelectFiles: false,
    openLabel: 'Resume Here',
  });
  return chosen?.[0]?.fsPath;
}

export async function resume({ session, server, target }: Subject): Promise<void> {
  const { program, args, env } = await withProgress('Starting OpenCode', () => control.resumeCommand(server, target));
  const cwd = await folderToResumeIn(session.directory);
  if (!cwd) return;
  // The program is the terminal's own process, so no shell ever reads these arguments.
  const name = asLabel(session.title, 40);
  vscode.window.createTerminal({ name, cwd, env, shellPath: program, shellArgs: args, isTransient: true }).show();
}

export async function copyResumeCommand({ session, server, target }: Subject): Promise<void> {
  await vscode.env.clipboard.writeText(commandLine(await control.resumeCommand(server, target)));
  const { directory } = session;
  const advice = (await isFolder(directory))
    ? `Run it in ${directory}.`
    : `Its folder, ${directory}, no longer exists.`;
  void vscode.window.showInformationMessage(asLabel(`Copied. ${advice}`));
}

export async function fork({ server, target }: Subject): Promise<void> {
  runCommand('openSession', {
    sessionId: await withProgress('Forking the session', () => control.forkSession(server, target)),
  });
}

export async function rename({ session, server, target }: Subject): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title: 'Rename Session',
    value: session.title,
    validateInput: (title) => (title.trim() ? undefined : 'A session needs a title.'),
  });
  if (typed === undefined || (typed === session.title && !session.untitled)) return;
  await withProgress('Renaming the session', () => control.renameSession(server, target, typed.trim()));
}

export function setArchived({ server, target }: Subject, archived: boolean): Promise<void> {
  return withProgress(`${archived ? 'Archiving' : 'Unarchiving'} the session`, () =>
    control.archiveSession(server, target, archived),
  );
}

export async function remove({ session, subagents, server, target }: Subject): Promise<void> {
  const names = subagents.slice(0, SUBAGENTS_NAMED).map(({ title }) => `• ${oneLine(title, 80)}`);
  if (subagents.length > names.length) names.push(`and ${subagents.length - names.length} more`);
  const detail = [
    ...(names.length > 0 ? [`${plural(subagents.length, 'subagent')} will be deleted with it:`, ...names, ''] : []),
    'OpenCode deletes it for good. This cannot be undone.',
  ].join('\n');
  if (
    !(await vscode.window.showWarningMessage(
      `Delete "${asLabel(session.title, 80)}"?`,
      { modal: true, detail },
      'Delete',
    ))
  )
    return;
  await withProgress('Deleting the session', () => control.deleteSession(server, target));
}
