import { DAY } from '../../src/shared/format';
import type { Session } from '../../test/bench/generator/description';
import { Random } from '../../test/bench/generator/random';
import { inventUsage } from '../../test/bench/generator/usage';
import { fileCalls } from '../../test/support/file-calls';
import type { ScriptedHistory, ScriptedStep } from '../../test/support/scripted-history';

const DIRECTORY = '/home/dev/shop';
const LAST_DAY = Date.UTC(2027, 0, 4, 9);
const MODELS = {
  sonnet: { providerId: 'anthropic', id: 'claude-sonnet-4-5', price: 3 },
  opus: { providerId: 'anthropic', id: 'claude-opus-4-5', price: 5 },
  gpt: { providerId: 'openai', id: 'gpt-5', price: 1.25 },
};

/** What the story is told with. Its edits also change `files`, so that the project ends as the history says. */
export function setStage(history: ScriptedHistory, projectId: string, files: Record<string, string>) {
  const calls = fileCalls(history.layout);
  const random = new Random(4);
  return {
    begin(title: string, daysAgo: number, model: keyof typeof MODELS = 'sonnet', parent?: Session, agent?: string) {
      if (!parent) history.now = LAST_DAY - daysAgo * DAY + random.between(0, 8 * 3600_000);
      return history.start({
        title,
        directory: DIRECTORY,
        projectId,
        model: MODELS[model],
        parentId: parent?.id,
        agent: parent ? 'explore' : agent,
      });
    },
    fork: (source: Session, title: string) => Object.assign(history.fork(source), { title }),
    say(session: Session, prompt: string, ...steps: ScriptedStep[]) {
      for (const step of history.say(session, prompt, ...steps).steps)
        step.usage = inventUsage(random, session.model, step.reasoning);
      history.save(session);
    },
    read: (file: string) => calls.read(`${DIRECTORY}/${file}`, files[file]!),
    write: (file: string, text: string) => calls.write(`${DIRECTORY}/${file}`, (files[file] = text)),
    edit(file: string, oldText: string, newText: string) {
      const before = files[file]!;
      files[file] = before.replace(oldText, () => newText);
      return calls.edit(`${DIRECTORY}/${file}`, before, oldText, newText);
    },
  };
}

export type Stage = ReturnType<typeof setStage>;
