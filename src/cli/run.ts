import type { CommandName } from '../queries/catalogue';
import type { Progress } from '../queries/context';
import { Lens } from '../queries/lens';
import { InputError } from '../queries/query';
import { formatCount } from '../shared/format';
import { TaskPool } from '../worker/task-pool';
import { printable } from './terminal';

export const EXIT = { failed: 1, badInput: 2 };

export interface CommonOptions {
  json?: boolean;
  dataDir?: string[];
  cacheDir?: string;
}

function showProgress(progress?: Progress): void {
  if (!process.stderr.isTTY) return;
  const verb = progress?.activity === 'indexing' ? 'Indexing' : 'Scanning';
  const text = progress?.total
    ? `${verb}: ${formatCount(progress.done)} of ${formatCount(progress.total)} sessions`
    : '';
  process.stderr.write(`\r\x1b[K${text}`);
}

export async function runCommand(
  name: CommandName,
  question: object,
  options: CommonOptions,
  script: URL | undefined,
): Promise<void> {
  const { json, dataDir, cacheDir } = options;
  const tasks = new TaskPool({ script, includeOwnThread: true });
  const lens = new Lens({ folders: dataDir ?? [], discover: !dataDir, cacheDir }, tasks);
  try {
    const answer = await lens.ask(name, question as never, { onProgress: showProgress }).finally(showProgress);
    process.stdout.write(json ? `${JSON.stringify(answer)}\n` : (await import('./print')).print(name, answer));
    for (const warning of answer.warnings) console.error(`warning: ${printable(warning)}`);
    await lens.settle().catch(() => {}); // the answer is out, and the next run can do this
  } catch (error) {
    console.error(`error: ${printable((error as Error).message)}`);
    process.exitCode = error instanceof InputError ? EXIT.badInput : EXIT.failed;
  } finally {
    tasks.close();
  }
}
