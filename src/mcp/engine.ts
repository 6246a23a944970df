// The process that reads history for the server. Nothing leaves it unmasked.
import { createBirpc } from 'birpc';
import type { Progress } from '../queries/context';
import { maskSecrets } from '../queries/export/secrets';
import { Lens } from '../queries/lens';
import { capitalize } from '../shared/format';
import { TaskPool } from '../worker/task-pool';
import { answerFor, needsScope } from './answer';
import type { EngineCalls, EngineListener, EngineSettings } from './protocol';

async function masked<Value>(value: Value): Promise<Value> {
  return (await maskSecrets(value)).masked;
}

/** Events come from messages that were masked as they were read. */
function messagesOf({ activity, done, total, events }: Progress): string[] {
  if (events) return events.map((event) => JSON.stringify(event));
  return total > 0 ? [`${capitalize(activity)}: ${done} of ${total} sessions`] : [];
}

export function runEngine({ history, project }: EngineSettings, workerScript: URL | undefined): void {
  const lens = new Lens(history, new TaskPool({ script: workerScript }));
  const running = new Map<number, AbortController>();

  const calls: EngineCalls = {
    async answer(call, name, question) {
      const controller = new AbortController();
      running.set(call, controller);
      const onProgress = (progress: Progress): void => {
        for (const message of messagesOf(progress)) void server.progress.asEvent(call, message);
      };
      try {
        const scope = needsScope(name, question) ? project : undefined;
        const options = { signal: controller.signal, onProgress, masksSecrets: true };
        const answer = await answerFor(lens, name, scope ? { ...question, project } : question, options);
        return await masked({ answer, scope });
      } catch (error) {
        return await masked({ failure: (error as Error).message });
      } finally {
        running.delete(call);
      }
    },
    cancel: (call) => running.get(call)?.abort(new Error('Cancelled')),
    settle: () => lens.settle(),
  };
  const server = createBirpc<EngineListener, EngineCalls>(calls, {
    post: (message: object) => process.connected && process.send?.(message),
    on: (listener) => process.on('message', listener),
  });
  process.on('disconnect', () => process.exit());
}
