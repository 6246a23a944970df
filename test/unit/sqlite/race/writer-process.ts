import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { temporaryFolder } from '../../../support/temporary';
import type { HabitName } from './habits';

let script: string | undefined;

/** Bundled once, because some writers live for less time than a TypeScript loader takes to start. */
function buildScript(): string {
  const outfile = join(temporaryFolder(), 'writer.cjs');
  const sqlite = createRequire(import.meta.url).resolve('@photostructure/sqlite');
  buildSync({
    entryPoints: [join(import.meta.dirname, 'writer-main.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    alias: { '@photostructure/sqlite': sqlite },
    external: [sqlite],
  });
  return outfile;
}

export interface WriterProcess {
  /** Rejects if the writer has ended by itself, which only an error makes it do. */
  kill(): Promise<void>;
}

/** Resolves once the writer is at work. */
export async function startWriter(habit: HabitName, path: string): Promise<WriterProcess> {
  script ??= buildScript();
  const child = spawn(process.execPath, [script, habit, path, String(process.pid)]);
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const closed = once(child, 'close');
  await Promise.race([once(child.stdout, 'data'), closed]);
  return {
    async kill() {
      child.kill('SIGKILL');
      const [, signal] = await closed;
      if (signal !== 'SIGKILL') throw new Error(`The ${habit} writer ended by itself: ${errors}`);
    },
  };
}
