import { receiveMessageOnPort } from 'node:worker_threads';
import { type Batch, ScratchDatabase } from '../queries/sql/scratch-database';
import type { RowLine, StatementThread } from './protocol';

/** The side that runs statements. It asks the other for rows and sleeps until they come, so the readers stay async. */
export async function statementThread({ port, isAnswered }: RowLine): Promise<StatementThread> {
  const database = await ScratchDatabase.open((...wanted) => {
    Atomics.store(isAnswered, 0, 0);
    port.postMessage(wanted);
    Atomics.wait(isAnswered, 0, 0);
    return receiveMessageOnPort(port)?.message as Batch;
  });
  return {
    run(job) {
      try {
        const start = performance.now();
        return { ...database.run(job), milliseconds: performance.now() - start };
      } catch (error) {
        return { refusal: (error as Error).message };
      }
    },
  };
}
