import * as vscode from 'vscode';
import type { Progress } from '../../queries/context';
import { formatPercent } from '../../shared/format';
import { BACKGROUND_START_MS, QUIET_MS } from '../../shared/timing';
import { Refresher } from '../../shared/refresher';
import type { History } from '../history';

const REST_MS = 5000;

/** Keeps the cache current in the background. Nothing runs while history is unchanged. */
export function keepCacheCurrent(history: History): vscode.Disposable {
  const status = vscode.window.createStatusBarItem('sessionLens.indexing', vscode.StatusBarAlignment.Left);
  status.name = 'Session Lens Indexing';
  status.tooltip = 'Session Lens is indexing OpenCode sessions, newest first. Search already covers those.';
  status.command = 'sessionLens.search';
  const onProgress = ({ done, total }: Progress): void => {
    // Tidying a single shard is not worth a mention.
    if (done > total * 0.9) return status.hide();
    status.text = `$(sync~spin) Indexing sessions ${formatPercent(done / total)}`;
    status.show();
  };
  const upkeep = new Refresher(async () => {
    // A query that needs an index reports its failure to the person who asked.
    await history.ask('maintain-cache', {}, { onProgress }).catch(() => {});
    status.hide();
  }, REST_MS);
  const atStart = setTimeout(() => upkeep.request(), BACKGROUND_START_MS);
  // Changed sessions are saved only once they have gone quiet.
  const whenQuiet = setTimeout(() => upkeep.request(), QUIET_MS + REST_MS * 2);
  const listener = history.onDidChange(() => {
    upkeep.request();
    whenQuiet.refresh();
  });
  return vscode.Disposable.from(status, upkeep, listener, {
    dispose: () => [atStart, whenQuiet].forEach(clearTimeout),
  });
}
