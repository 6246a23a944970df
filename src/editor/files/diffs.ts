import * as vscode from 'vscode';
import type { FileDiff } from '../../queries/files/diffs';
import { plural } from '../../shared/format';
import type { EditLink, SessionLink } from '../../shared/links';
import { fileName } from '../../shared/paths';
import type { OnSession } from '../actions/pick-session';
import { registerCommands } from '../commands';
import type { History } from '../history';
import { asLabel } from '../text';
import { withProgress } from '../waiting';
import { type Change, RecordedDocuments, sideUri } from './recorded-documents';

const FRAGMENT = 'only the changed lines were kept';
const NO_EDITS = 'This session recorded no edits. Changes by commands have no diff.';

function sidesOf(change: Change, { path }: FileDiff): [vscode.Uri, vscode.Uri] {
  return [sideUri(change, path, 'before'), sideUri(change, path, 'after')];
}

export function registerDiffs(history: History, onSession: OnSession): vscode.Disposable {
  const documents = new RecordedDocuments(history);
  const load = (change: Change): Promise<FileDiff[]> =>
    withProgress('Rebuilding the changes', (signal) => documents.load(change, signal));
  const titleOf = async ({ sessionId, file }: SessionLink): Promise<string> =>
    asLabel((await history.ask('session-details', { sessionId }, { file })).session.title, 40);
  const loadEdit = async ({ sessionId, messageId, part, path, file }: EditLink): Promise<[EditLink, FileDiff]> => {
    const edit = { sessionId, messageId, part, path, file };
    return [edit, (await load(edit))[0] as FileDiff];
  };

  const commands = registerCommands({
    async openEditDiff(given: EditLink) {
      const [edit, diff] = await loadEdit(given);
      const title = `${asLabel(fileName(diff.path))} (${diff.isWhole ? await titleOf(edit) : FRAGMENT})`;
      await vscode.commands.executeCommand('vscode.diff', ...sidesOf(edit, diff), title);
    },

    async openEarlierVersion(given: EditLink) {
      const [edit, diff] = await loadEdit(given);
      if (!diff.before) {
        const cause = diff.isWhole
          ? 'The file was new or empty before this edit.'
          : 'OpenCode kept no text from before this edit.';
        return void vscode.window.showInformationMessage(cause);
      }
      const { languageId } = await vscode.workspace.openTextDocument(sidesOf(edit, diff)[0]);
      await vscode.window.showTextDocument(
        await vscode.workspace.openTextDocument({ content: diff.before, language: languageId }),
      );
      if (!diff.isWhole) void vscode.window.showWarningMessage(`This is a fragment of the earlier file: ${FRAGMENT}.`);
    },

    showChanges: onSession(async ({ sessionId, file }) => {
      const session = { sessionId, file };
      const files = await load(session);
      if (files.length === 0) return void vscode.window.showInformationMessage(NO_EDITS);
      const rows = files.map((diff) => [sidesOf(session, diff)[1], ...sidesOf(session, diff)]);
      await vscode.commands.executeCommand('vscode.changes', `Changes in ${await titleOf(session)}`, rows);
      const fragments = files.filter(({ isWhole }) => !isWhole).map(({ path }) => fileName(path));
      if (fragments.length === 0) return;
      void vscode.window.showInformationMessage(
        `For ${plural(fragments.length, 'file')} ${FRAGMENT}: ${asLabel(fragments.join(', '))}.`,
      );
    }),
  });
  return vscode.Disposable.from(documents, commands);
}
