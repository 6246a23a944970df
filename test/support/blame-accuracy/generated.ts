import { join } from 'node:path';
import { Random } from '../../bench/generator/random';
import { fileCalls } from '../file-calls';
import { LAYOUTS, ScriptedHistory, type ScriptedStep } from '../scripted-history';
import { AuthoredFile } from './authored-file';
import { Code } from './code';
import { type BlameScore, Scorer } from './score';
import { withScratchLens } from './scratch';

const FILES = 4;
const SESSIONS_PER_FILE = 12;

function personEdits(file: AuthoredFile): void {
  file.random.weighted<() => void>([
    [() => file.addFunctions(null), 2],
    [() => file.addStatements(null), 3],
    [() => file.rewrite(null), 3],
    [() => file.changeWithinLine(null), 3],
    [() => file.remove(), 2],
    [() => file.wrap(null), 1],
    [() => file.reindent(), 1],
    [() => file.switchLineEndings(), 1],
    [() => file.move(), 2],
    [() => file.repeat(null), 2],
  ])();
}

function agentEdits(file: AuthoredFile, author: string): void {
  file.random.weighted<() => void>([
    [() => file.addFunctions(author), 3],
    [() => file.addStatements(author), 3],
    [() => file.rewrite(author), 5],
    [() => file.changeWithinLine(author), 3],
    [() => file.remove(), 1],
    [() => file.wrap(author), 1],
  ])();
}

/** The lines that differ, with as many around them as make the old text unique. */
function editStrings(before: string, after: string): [oldString: string, newString: string] {
  const [old, changed] = [before, after].map((text) => text.split(/(?<=\n)/)) as [string[], string[]];
  const shortest = Math.min(old.length, changed.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === changed[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === changed.at(-1 - tail)) tail++;
  for (; ; head--, tail--) {
    const middle = (lines: string[]) => lines.slice(Math.max(0, head), lines.length - Math.max(0, tail)).join('');
    if (middle(old) && before.indexOf(middle(old)) === before.lastIndexOf(middle(old)))
      return [middle(old).replaceAll('\r', ''), middle(changed).replaceAll('\r', '')];
  }
}

/** One change by an agent, as the step that makes it: an edit, or else a patch or a write of several places. */
function agentStep(history: ScriptedHistory, file: AuthoredFile, author: string, usesPatches: boolean): ScriptedStep {
  const { random, path, text: before } = file;
  const { read, write, edit, patch } = fileCalls(history.layout);
  const overwrites = !usesPatches && random.chance(0.08);
  for (let places = usesPatches || overwrites ? random.between(1, 3) : 1; places > 0; places--)
    agentEdits(file, author);
  // OpenCode refuses to overwrite a file that the session has not read.
  if (overwrites) return { calls: [read(path, before), write(path, file.text, true)] };
  if (!usesPatches) return { calls: [edit(path, before, ...editStrings(before, file.text))] };
  const movedTo = random.chance(0.03) ? (file.path = path.replace(/\.ts$/, '-moved.ts')) : undefined;
  return { calls: [patch({ path, movedTo, before, after: file.text })] };
}

/** Writes the sessions of one file, with a person's unrecorded edits between them. */
export function writeFileHistory(history: ScriptedHistory, file: AuthoredFile, sessions: number): void {
  const { random } = file;
  for (let count = 0; count < sessions; count++) {
    const session = history.start();
    const steps: ScriptedStep[] = [];
    if (file.lines.length === 0) {
      file.addFunctions(session.id, random.between(4, 12));
      steps.push({ calls: [fileCalls(history.layout).write(file.path, file.text)] });
    }
    const usesPatches = random.chance(0.3);
    for (let edits = random.between(1, 4); edits > 0; edits--)
      steps.push(agentStep(history, file, session.id, usesPatches));
    history.say(session, 'Carry on.', ...steps);
    for (let edits = random.between(0, 3); edits > 0; edits--) personEdits(file);
  }
}

/** Blame on generated histories, one for each seed, against the authors that the generator kept track of. */
export async function scoreGeneratedHistories(seeds: number[]): Promise<BlameScore> {
  const scorer = new Scorer();
  for (const seed of seeds) {
    await withScratchLens(async (folder, lens) => {
      const random = new Random(seed);
      const history = new ScriptedHistory(join(folder, 'data'), LAYOUTS[seed % LAYOUTS.length]!);
      const files = Array.from({ length: FILES }, (_, index) => {
        const file = new AuthoredFile(`/home/dev/shop/src/module-${index}.ts`, random, new Code(random));
        // The other half are created by an agent.
        if (index % 2 === 0) file.addFunctions(null, random.between(4, 20));
        writeFileHistory(history, file, SESSIONS_PER_FILE);
        return file;
      });
      history.close();
      for (const { path, text, lines } of files)
        scorer.add(`seed ${seed} ${path}`, lines, (await lens.ask('blame', { path, text })).lines);
    });
  }
  return scorer.score;
}
