import { onTestFinished } from 'vitest';
import { lensOn } from './lens';
import { type Layout, ScriptedHistory } from './scripted-history';
import { temporaryFolder } from './temporary';

/** An empty history and a lens on it, for the length of one test. */
export function scripted(layout: Layout = '1.x') {
  const history = new ScriptedHistory(temporaryFolder(), layout);
  const cacheDir = temporaryFolder();
  const lens = lensOn(history.dataDir, cacheDir);
  onTestFinished(() => {
    lens.close();
    history.close();
  });
  return { history, lens, cacheDir };
}
