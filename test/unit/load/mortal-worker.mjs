// The built worker, which dies when a test says how.
import { BroadcastChannel } from 'node:worker_threads';

new BroadcastChannel('die').onmessage = ({ data }) => {
  if (data === 'exit') process.exit(1);
  throw new Error('Out of luck');
};
await import('../../../dist/worker.js');
