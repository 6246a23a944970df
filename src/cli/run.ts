import { printable } from '../opencode/printable';
import { type Answer, type CommandName, commands } from '../queries/catalogue';
import type { Progress } from '../queries/context';
import { Lens, type LensOptions } from '../queries/lens';
import { InputError, type Query } from '../queries/query';
import { describeProgress } from '../shared/progress';
import { TaskPool } from '../worker/task-pool';
import type { PrintedName } from './print';
import { jsonLine } from './terminal';

export const EXIT = { failed: 1, badInput: 2 };

export interface CommonOptions {
  json?: boolean;
  dataDir?: string[];
  extraDataDir?: string[];
  cacheDir?: string;
}

export function historyOf({ dataDir, extraDataDir = [], cacheDir }: CommonOptions): LensOptions {
  return { folders: dataDir ?? extraDataDir, discover: !dataDir, cacheDir };
}

function showProgress(progress?: Progress): void {
  if (progress?.notice) console.error(printable(progress.notice));
  if (!process.stderr.isTTY) return;
  const text = progress?.total ? describeProgress(progress) : '';
  process.stderr.write(`\r\x1b[K${text}`);
}

function printEvents({ events = [] }: Progress): void {
  for (const event of events) process.stdout.write(jsonLine(event));
}

/** A stream's events are out already, so its last line says only where it stopped. */
function endOfStream({ state, cursor, warnings }: Answer<'subscribe-session'>): string {
  return jsonLine({ type: 'end', state, cursor, warnings });
}

export async function runCommand(
  name: CommandName,
  question: object,
  options: CommonOptions,
  script: URL | undefined,
): Promise<void> {
  const { streams } = commands[name] as unknown as Query;
  const tasks = new TaskPool({ script, includeOwnThread: true });
  const lens = new Lens(historyOf(options), tasks);
  try {
    const onProgress = streams ? printEvents : showProgress;
    const answer = await lens.ask(name, question as never, { onProgress }).finally(showProgress);
    if (streams) process.stdout.write(endOfStream(answer as Answer<'subscribe-session'>));
    else if (options.json) process.stdout.write(jsonLine(answer));
    else process.stdout.write((await import('./print')).print(name as PrintedName, answer as Answer<PrintedName>));
    for (const warning of answer.warnings) console.error(`warning: ${printable(warning)}`);
    await lens.settle().catch(() => {}); // the answer is out, and the next run can do this
  } catch (error) {
    console.error(`error: ${printable((error as Error).message)}`);
    process.exitCode = error instanceof InputError ? EXIT.badInput : EXIT.failed;
  } finally {
    tasks.close();
  }
}
