import * as vscode from 'vscode';
import type { Progress } from '../../queries/context';
import { formatBytes, formatCount } from '../../shared/format';
import { describeModel, MEANING_MODEL } from '../../shared/meaning-model';
import type { History } from '../history';
import type { Found, SearchOptions } from './run-search';

const DOWNLOAD = 'Download';
const USE_FOLDER = 'Use a Folder…';

export async function isMeaningOn(history: History): Promise<boolean> {
  return (await history.ask('semantic-state', {})).enabled;
}

/** Adds hits by meaning to what words have found. It never waits for the index, which takes minutes to build. */
export async function withMeaning(
  history: History,
  query: string,
  byWords: Found,
  { limit, perSession, signal }: Omit<SearchOptions, 'onFound'>,
): Promise<Found> {
  const question = { query, mode: 'hybrid' as const, limit, perSession, partial: true, near: history.folders };
  const { hits, warnings, total, searchedByMeaning = total } = await history.ask('search', question, { signal });
  const far = `the newest ${formatCount(searchedByMeaning)} of ${formatCount(total)} sessions`;
  const isIndexingMeaning = searchedByMeaning < total;
  return {
    ...byWords,
    isIndexingMeaning,
    hits: [...byWords.hits, ...hits.filter(({ similarity }) => similarity !== undefined)],
    warnings: isIndexingMeaning ? [...warnings, `Still indexing by meaning: searched ${far}.`] : warnings,
  };
}

function download(history: History): Thenable<unknown> {
  const title = 'Downloading the model';
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, (bar, token) => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    let shown = 0;
    const onProgress = ({ done, total }: Progress): void => {
      bar.report({
        increment: (100 * (done - shown)) / total,
        message: `${formatBytes(done)} of ${formatBytes(total)}`,
      });
      shown = done;
    };
    return history.ask('enable-semantic', {}, { signal: controller.signal, onProgress });
  });
}

/** Asks first. Returns whether search by meaning is now on. */
export async function enableMeaning(history: History): Promise<boolean> {
  const detail = `This needs the model ${describeModel(MEANING_MODEL)}, from Hugging Face or from a folder. It runs on this machine, and no text leaves it.`;
  const choice = await vscode.window.showInformationMessage(
    'Turn on search by meaning?',
    { modal: true, detail },
    DOWNLOAD,
    USE_FOLDER,
  );
  if (!choice) return false;
  if (choice === DOWNLOAD) await download(history);
  else {
    const title = `Folder with ${MEANING_MODEL.repository}`;
    const [folder] =
      (await vscode.window.showOpenDialog({ title, canSelectFiles: false, canSelectFolders: true })) ?? [];
    if (!folder) return false;
    await history.ask('enable-semantic', { from: folder.fsPath });
  }
  history.announceChange();
  void vscode.window.showInformationMessage('Search by meaning is on. Sessions are being indexed, newest first.');
  return true;
}

export async function disableMeaning(history: History): Promise<void> {
  await history.ask('disable-semantic', {});
  history.announceChange();
  void vscode.window.showInformationMessage('Search by meaning is off. Its model and index have been removed.');
}
