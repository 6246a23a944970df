import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const TIMEOUT_MS = 10_000;
const MAX_OUTPUT_BYTES = 20 * 2 ** 20;

/** The output of a git command that only reads. Undefined if it fails, or there is no git. */
export function readGit(repository: string, ...parameters: string[]): Promise<string | undefined> {
  // The repository's own configuration must not make git fetch anything.
  const env = { ...process.env, GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };
  const options = { env, timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
  // A snapshot names its project's folder as the work tree, and git refuses to start once that is gone.
  const places = ['--git-dir', repository, '--work-tree', repository];
  return promisify(execFile)('git', [...places, ...parameters], options).then(
    ({ stdout }) => stdout,
    () => undefined,
  );
}
