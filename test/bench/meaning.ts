import { join } from 'node:path';
import { provideMeaningModel } from '../../scripts/support/meaning-model';
import { projectRoot } from '../../scripts/support/project';
import { Lens } from '../../src/queries/lens';
import { TaskPool } from '../../src/worker/task-pool';
import { each, type Measurement, megabytes, ms, quantile, type Subject, timed } from './measurement';

const MEMORY_SAMPLE_MS = 200;
const QUERIES = [
  'the time the socket kept dropping',
  'why is the build so slow',
  'users cannot sign in after the upgrade',
  'a test that fails only sometimes',
  'wrong value returned by a function',
  'rename a type everywhere',
  'the file could not be read',
  'show a better error message',
  'data lost when saving twice',
];

/** Empty where the model cannot be had. It stays loaded in this process, so measure one history a run. */
export async function measureMeaning({ dataDir, cacheDir, facts }: Subject): Promise<Measurement[]> {
  const from = await provideMeaningModel();
  if (!from) return [];
  const tasks = new TaskPool({ script: join(projectRoot, 'dist/worker.js') });
  const lens = new Lens({ folders: [dataDir], discover: false, cacheDir }, tasks);
  const similar = (onProgress?: (progress: { done: number }) => void) =>
    lens.ask('similar-sessions', { sessionId: facts.typicalSessionId }, { onProgress });
  const search = (query: string) => timed(() => lens.ask('search', { query, mode: 'hybrid' }));

  const before = process.memoryUsage.rss();
  let peak = before;
  const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), MEMORY_SAMPLE_MS);
  try {
    await lens.ask('disable-semantic', {});
    await lens.ask('enable-semantic', { from });
    const start = performance.now();
    let firstShard = 0;
    const indexing = await timed(() => similar(({ done }) => done > 0 && (firstShard ||= performance.now() - start)));
    const memory = (peak - before) / 1e6;

    await lens.ask('search', { query: 'warm' }); // the words index is measured elsewhere
    const first = await search('load the model');
    const median = quantile(await each(QUERIES, search), 0.5);
    return [
      ms('Index by meaning', indexing, 60_000),
      ms('Index by meaning, until the newest sessions are searchable', firstShard),
      megabytes('Index by meaning, added memory', memory),
      ms('First hybrid search, which loads the model', first),
      ms('Hybrid search', median, 100),
      ms('Similar sessions', await timed(similar)),
    ];
  } finally {
    clearInterval(sampler);
    await lens.ask('disable-semantic', {});
    lens.close();
    tasks.close();
  }
}
