import { receiveMessageOnPort } from 'node:worker_threads';
import { type Batch, ScratchDatabase } from '../queries/sql/scratch-database';
import type { RowLine, StatementThread } from './protocol';

/** The side that runs statements. It asks the other for rows and sleeps until they come, so the readers stay async. */
export async function statementThread({ port, isAnswered }: RowLine): Promise<StatementThread> {
  const database = await ScratchDatabase.open((...wanted) => {
    port.postMessage(wanted);
    // Only the message proves an answer: the wake-up for the one before can come late.
    for (;;) {
      Atomics.store(isAnswered, 0, 0);
      const answer = receiveMessageOnPort(port);
      if (answer) return answer.message as Batch;
      Atomics.wait(isAnswered, 0, 0);
    }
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
