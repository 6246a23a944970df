import { Lens } from '../../src/queries/lens';
import { TaskPool } from '../../src/worker/task-pool';
import { temporaryFolder } from './temporary';

/** Answers questions about these folders on this thread, with an empty cache unless given one. */
export function lensOn(folders: string | string[], cacheDir = temporaryFolder()) {
  return new Lens({ folders: [folders].flat(), discover: false, cacheDir }, new TaskPool());
}
