import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { projectRoot } from '../../scripts/support/project';
import { QueryClient } from '../../src/worker/client';
import type { Subject } from './measurement';

/** From /proc, since `maxRSS` starts at the size of the parent. */
const REPORT_MEMORY = `data:text/javascript,import { readFileSync } from 'node:fs';
  process.on('exit', () => console.error('peak', readFileSync('/proc/self/status', 'utf8').match(/VmHWM:.([ 0-9]+)/)[1].trim()))`;

/** Runs a program to its end. Throws if it fails, so that no failure is timed. */
export function run(program: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    env: { ...process.env, ...env },
  });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${stderr}`);
  return { ms: performance.now() - start, stdout, stderr };
}

export function runCli({ dataDir, cacheDir }: Subject, ...args: string[]) {
  const where = ['--data-dir', dataDir, '--cache-dir', cacheDir, '--json'];
  const { ms, stdout, stderr } = run(process.execPath, [
    '--import',
    REPORT_MEMORY,
    join(projectRoot, 'dist/cli.js'),
    ...args,
    ...where,
  ]);
  return { ms, answer: JSON.parse(stdout), megabytes: (Number(/peak (\d+)\n$/.exec(stderr)![1]) * 1024) / 1e6 };
}

export type Ask = (name, question, options?) => ReturnType<QueryClient['ask']>;

/** The editor's query worker. */
export async function withWorker<Value>({ dataDir, cacheDir }: Subject, use: (ask: Ask) => Promise<Value>) {
  const client = new QueryClient(join(projectRoot, 'dist/worker.js'));
  const history = { folders: [dataDir], discover: false, cacheDir };
  try {
    return await use((name, question, options) => client.ask(history, name, question, options));
  } finally {
    client.dispose();
  }
}

/** Reads all content once, so that the operating system holds it in memory for us and the peers alike. */
export function warmUp(subject: Subject): void {
  runCli({ ...subject, cacheDir: `${subject.cacheDir}/warm-up` }, 'grep', '\\0');
}
