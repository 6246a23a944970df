import type { QueryName } from '../queries/catalogue';
import type { Progress } from '../queries/context';
import { Lens } from '../queries/lens';
import { entryOf } from '../shared/collections';
import type { QueryListener, QueryThread } from './protocol';
import { TaskPool } from './task-pool';

export function queryThread(script: URL, report: QueryListener['progress']): QueryThread {
  const tasks = new TaskPool({ script });
  const lenses = new Map<string, Lens>();
  const running = new Map<number, AbortController>();

  return {
    async ask(call, history, name, question) {
      const lens = entryOf(lenses, JSON.stringify(history), () => new Lens(history, tasks));
      const { signal } = entryOf(running, call, () => new AbortController());
      const onProgress = (progress: Progress): void => {
        if (running.has(call)) report(call, progress);
      };
      try {
        return await lens.ask(name as QueryName, question as never, { signal, onProgress });
      } finally {
        running.delete(call);
      }
    },
    cancel(call) {
      running.get(call)?.abort(new Error('Cancelled'));
    },
    forget(history) {
      lenses.get(JSON.stringify(history))?.close();
      lenses.delete(JSON.stringify(history));
    },
  };
}
