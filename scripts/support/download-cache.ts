import { join } from 'node:path';
import envPaths from 'env-paths';

// Read once, since tests go on to point the environment at a throwaway home.
const { cache } = envPaths('session-lens-dev', { suffix: '' });

/** Where a downloaded program is kept, for every checkout on this machine. */
export function downloadFolder(name: string): string {
  return join(cache, name);
}
