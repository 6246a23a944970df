import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { diffArrays } from 'diff';
import { type AuthoredLine, type BlameScore, Scorer } from './score';
import { withScratchLens } from './scratch';

const ARCHIVES = join(import.meta.dirname, '../../fixtures');

/** From `truth/steps.json`: what was on disk around one action. */
export interface RecordedStep {
  session: string;
  action: string;
  files: { path: string; before: string | null; after: string | null }[];
}

const linesOf = (text: string | null) => (text ? text.replace(/\n$/, '').split('\n') : []);

/** `lines` changed to `text`, with the new ones given to `author`. */
function changedTo(lines: AuthoredLine[], text: string | null, author: string | null): AuthoredLine[] {
  const rest = [...lines];
  return diffArrays(
    lines.map((line) => line.text),
    linesOf(text),
  ).flatMap(({ added, removed, value }) => {
    if (added) return value.map((text) => ({ text, author }));
    const passed = rest.splice(0, value.length);
    return removed ? [] : passed;
  });
}

/** Each file as the steps left it. `writerOf` names the session whose edit call made a step's changes. */
function replay(steps: RecordedStep[], writerOf: (step: RecordedStep) => string | null): Map<string, AuthoredLine[]> {
  const files = new Map<string, AuthoredLine[]>();
  const beforeLastStep = new Map<string, AuthoredLine[]>();
  for (const step of steps) {
    for (const { path, before, after } of step.files) {
      const inMainCheckout = files.get(path.replace('/shop-coupons/', '/shop/'));
      const lines = changedTo(files.get(path) ?? inMainCheckout ?? [], before, null);
      const start = step.action === 'revert' ? beforeLastStep.get(path)! : lines;
      files.set(path, changedTo(start, after, writerOf(step)));
      beforeLastStep.set(path, lines);
    }
  }
  return files;
}

/** Blame on the histories that OpenCode itself wrote, against the file contents recorded around each step. */
export async function scoreRecordedHistories(): Promise<BlameScore> {
  const scorer = new Scorer();
  for (const archive of readdirSync(ARCHIVES).filter((name) => name.endsWith('.tar.gz'))) {
    await withScratchLens(async (folder, lens) => {
      execFileSync('tar', ['--no-same-owner', '-xzf', join(ARCHIVES, archive), '-C', folder]);
      const truth = (name: string) => JSON.parse(readFileSync(join(folder, 'truth', name), 'utf8'));
      const ids = truth('sessions.json');
      const { sessions } = await lens.ask('list-sessions', { limit: 0 });
      const writerOf = ({ session, action }: RecordedStep) => {
        if (action === 'revert' || session === ids['shell-edit']) return null;
        return session === ids.subagent ? sessions.find(({ parentId }) => parentId === session)!.id : session;
      };
      for (const [path, lines] of replay(truth('steps.json'), writerOf)) {
        const text = lines.map((line) => `${line.text}\n`).join('');
        scorer.add(`${archive} ${path}`, lines, (await lens.ask('blame', { path, text })).lines);
      }
    });
  }
  return scorer.score;
}
