// A `session-lens` command whose path never changes, though those of the extension and the editor do.
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import writeFileAtomic from 'write-file-atomic';
import { quoted } from '../shell';

export interface Launch {
  /** The editor's own program, which is Node under ELECTRON_RUN_AS_NODE. */
  runtime: string;
  script: string;
  /** Come before the caller's own arguments. */
  flags: string[];
}

const NOTICE = 'Written by Session Lens, which replaces it whenever the editor starts.';
const MOVED = 'session-lens: the editor has moved or been updated. Open it once to repair this command.';

/** An editor that has updated itself, and not been opened since, may have removed its old runtime. */
function shellScript(runtime: string, entry: string): string {
  return `#!/bin/sh
# ${NOTICE}
runtime=${quoted(runtime)}
[ -x "$runtime" ] || runtime=$(command -v node) || { echo '${MOVED}' >&2; exit 127; }
ELECTRON_RUN_AS_NODE=1 exec "$runtime" ${quoted(entry)} "$@"
`;
}

/** cmd.exe reads a script in the console's code page, so the user's name is kept out of it where possible. */
function batchFile(runtime: string): string {
  const { LOCALAPPDATA: local } = process.env;
  const escaped = (path: string): string => path.replaceAll('%', '%%');
  const program =
    local && runtime.startsWith(local) ? `%LOCALAPPDATA%${escaped(runtime.slice(local.length))}` : escaped(runtime);
  return [
    '@echo off',
    `rem ${NOTICE}`,
    'setlocal',
    'set ELECTRON_RUN_AS_NODE=1',
    `set "runtime=${program}"`,
    'if not exist "%runtime%" set runtime=node',
    '"%runtime%" "%~dp0..\\launch.mjs" %*',
    '',
  ].join('\r\n');
}

function entryModule({ script, flags }: Launch): string {
  return `// ${NOTICE}
process.argv.splice(2, 0, ...${JSON.stringify(flags)});
await import(${JSON.stringify(pathToFileURL(script).href)});
`;
}

async function writeIfChanged(path: string, content: string): Promise<void> {
  if (existsSync(path) && (await readFile(path, 'utf8')) === content) return;
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, content, { mode: 0o755 });
}

export class Launcher {
  /** Holds only the command, so it can go on a PATH. */
  readonly folder: string;
  readonly command: string;
  readonly #entry: string;

  constructor(storage: string) {
    this.folder = join(storage, 'bin');
    this.command = join(this.folder, process.platform === 'win32' ? 'session-lens.cmd' : 'session-lens');
    this.#entry = join(storage, 'launch.mjs');
  }

  get exists(): boolean {
    return existsSync(this.command);
  }

  async write(launch: Launch): Promise<void> {
    await writeIfChanged(this.#entry, entryModule(launch));
    // On Windows too, for Git Bash.
    await writeIfChanged(join(this.folder, 'session-lens'), shellScript(launch.runtime, this.#entry));
    if (process.platform === 'win32') await writeIfChanged(this.command, batchFile(launch.runtime));
  }
}
