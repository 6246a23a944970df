import type { ChildProcess } from 'node:child_process';
import { homedir } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import { describeError } from '../errors';

const START_TIMEOUT_MS = 60_000;
const STOP_TIMEOUT_MS = 5_000;
const QUOTED_OUTPUT_LENGTH = 300;

/**
 * Starts a program, waits until it prints `expected`, calls `use` with the match, and then ends the program and
 * its children: npm installs OpenCode behind a launcher, which may not pass signals on.
 */
export async function whileRunning<Result>(
  { program, args, env }: { program: string; args: string[]; env?: Record<string, string> },
  expected: RegExp,
  use: (match: string) => Result | Promise<Result>,
): Promise<Result> {
  const child = spawn(program, args, {
    cwd: homedir(),
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const exited = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
  const kill = (): void => endTree(child, 'SIGKILL');
  process.once('exit', kill);
  try {
    return await use(await printed(child, expected, [program, ...args].join(' ')));
  } finally {
    endTree(child, 'SIGTERM');
    const timer = setTimeout(kill, STOP_TIMEOUT_MS);
    await exited;
    clearTimeout(timer);
    process.off('exit', kill);
  }
}

function printed(child: ChildProcess, expected: RegExp, command: string): Promise<string> {
  return new Promise((resolve, reject) => {
    let [stdout, stderr] = ['', ''];
    const fail = (problem: string): void => {
      const said = stripVTControlCharacters(stdout + stderr).replace(/\s+/g, ' ');
      reject(new Error(`"${command}" ${problem}. ${said.trim().slice(-QUOTED_OUTPUT_LENGTH)}`.trim()));
    };
    const lookIn = (output: string): void => {
      const match = expected.exec(output);
      if (match) resolve(match[0]);
    };
    child.stdout?.setEncoding('utf8').on('data', (chunk: string) => lookIn((stdout += chunk)));
    // 1.x prints its help there, and also warnings that could pass for another answer.
    child.stderr?.setEncoding('utf8').on('data', (chunk: string) => (stderr += chunk));
    child.once('close', () => command.endsWith('--help') && lookIn(stderr));
    child.once('error', (error) => fail(`could not be started: ${describeError(error)}`));
    child.once('close', () => fail('ended without answering as OpenCode does'));
    setTimeout(fail, START_TIMEOUT_MS, 'did not answer in time').unref();
  });
}

function endTree({ pid, exitCode, signalCode }: ChildProcess, signal: NodeJS.Signals): void {
  if (!pid || exitCode !== null || signalCode !== null) return;
  if (process.platform === 'win32') {
    spawn.sync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // It ended by itself a moment ago.
  }
}
