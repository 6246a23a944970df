import { resolve } from 'node:path';
import which from 'which';
import { expandHome } from '../locations';
import { whileRunning } from './child-process';
import type { ServerSettings } from './settings';
import type { Generation } from './target';

/** No installed OpenCode is of the generation that holds the session. */
export class WrongGenerationError extends Error {}

/** Preview builds are all numbered 0.0.0, so they are told apart by a word of their help. */
async function generationOf(program: string, version: string): Promise<string> {
  if (!version.startsWith('0.0.0-')) return `${parseInt(version)}.x`;
  const word = await whileRunning({ program, args: ['--help'] }, /--standalone|opencode attach/, String);
  return word === '--standalone' ? '2.x' : '1.x';
}

/**
 * The absolute path of an OpenCode of that generation. The other will not do: 2.x migrates any file that it opens,
 * and creates a session when asked to resume one that it does not have.
 */
export async function findProgram(settings: ServerSettings, generation: Generation): Promise<string> {
  const chosen = expandHome(settings.program.trim()) || 'opencode';
  const others: string[] = [];
  // 2.x also installs itself as opencode2, so that both can be kept.
  for (const name of new Set(generation === '2.x' ? [chosen, 'opencode2'] : [chosen])) {
    const found = await which(name, { nothrow: true });
    if (!found) continue;
    const program = resolve(found);
    const version = await whileRunning({ program, args: ['--version'] }, /\d+\.\d+\.\d+\S*(?=\s)/, String);
    if ((await generationOf(program, version)) === generation) return program;
    others.push(`${program} is version ${version}`);
  }
  if (others.length === 0) {
    throw new Error(`The program "${chosen}" was not found. Install OpenCode, or give its path in the settings.`);
  }
  throw new WrongGenerationError(
    `This session is stored by OpenCode ${generation}, but ${others.join(' and ')}. ` +
      `Give the path of OpenCode ${generation} in the settings.`,
  );
}
