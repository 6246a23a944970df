import { ModelFolder, modelPath } from '../../src/cache/meaning/model-folder';
import { fromHub } from '../../src/cache/meaning/model-sources';
import { MEANING_MODEL } from '../../src/shared/meaning-model';
import { downloadFolder } from './download-cache';

const PATIENCE_MS = 50_000;

/** The folder that holds the real model, downloaded once. Undefined, with a message, where it cannot be had. */
export async function provideMeaningModel(): Promise<string | undefined> {
  const folder = new ModelFolder(modelPath(downloadFolder('meaning')));
  try {
    if (!(await folder.isIntact()))
      await folder.install(fromHub(MEANING_MODEL, { signal: AbortSignal.timeout(PATIENCE_MS) }));
    return folder.path;
  } catch (error) {
    console.warn(`The tests that need the model for search by meaning are skipped. ${(error as Error).message}`);
    return undefined;
  }
}
