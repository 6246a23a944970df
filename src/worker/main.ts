import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { QueryListener, Role, TaskThread } from './protocol';

function serve<Remote extends object>(functions: object): BirpcReturn<Remote, object> {
  const port = parentPort as MessagePort;
  return createBirpc<Remote, object>(functions, {
    post: (message) => port.postMessage(message),
    on: (listener) => port.on('message', listener),
  });
}

// Each role loads only its own code. Messages wait in the port until there is a listener.
const role = workerData as Role;
if (typeof role === 'object') {
  serve(await (await import('./statement-thread')).statementThread(role));
} else if (role === 'tasks') {
  const [{ Reader }, { runTask }] = await Promise.all([import('../opencode/reader'), import('../queries/tasks')]);
  const reader = new Reader();
  serve({ run: (name, input) => runTask(name, input, reader) } satisfies TaskThread);
} else {
  const { queryThread } = await import('./query-thread');
  const host: BirpcReturn<QueryListener, object> = serve(
    queryThread(new URL(import.meta.url), (call, progress) => void host.progress.asEvent(call, progress)),
  );
}
