import { join } from 'node:path';
import { projectRoot } from '../../scripts/support/project';
import { QueryClient } from '../../src/worker/client';
import { each, keystrokes, type Measurement, median, ms, quantile, type Subject, timed } from './measurement';

/** Round trips to the worker, as the extension host makes them, with the cache built. */
export async function measureQueries({ dataDir, cacheDir, facts }: Subject): Promise<Measurement[]> {
  const client = new QueryClient(join(projectRoot, 'dist/worker.js'));
  const ask = (name, question, options?) =>
    client.ask({ folders: [dataDir], discover: false, cacheDir }, name, question, options);
  const typical = (name, question) => median(7, () => timed(() => ask(name, question)));
  const firstHits = (pattern: string) =>
    timed(async () => {
      const found = new AbortController();
      const onProgress = ({ hits }) => hits?.length && found.abort();
      await ask('grep', { pattern }, { signal: found.signal, onProgress }).catch((error) => {
        if (!found.signal.aborted) throw error;
      });
    });
  try {
    await ask('maintain-cache', {});
    await ask('search', { query: 'warm' });
    const typing = await each(keystrokes(facts, 10), (query) =>
      timed(() => ask('search', { query, limit: 20, perSession: 3, partial: true })),
    );
    const path = facts.muchEditedFile;
    return [
      ms('Search as typed, median', quantile(typing, 0.5)),
      ms('Search as typed, 95th percentile', quantile(typing, 0.95), 50),
      ms('`grep`, first hits', await median(5, (run) => firstHits(`${facts.commonWords[run]}\\W+\\w+`)), 300),
      ms(
        '`grep`, all hits of a rare word',
        await median(3, (run) => timed(() => ask('grep', { pattern: facts.rareWords[run], limit: 0 }))),
      ),
      ms(
        '`grep`, a pattern with no fixed text',
        await timed(() => ask('grep', { pattern: '[q-z]{9}\\d{9}', limit: 0 })),
      ),
      ms('CodeLens', await typical('file-lens', { path }), 10),
      ms('Blame of the most edited file', await typical('blame', { path, text: facts.muchEditedFileContents }), 200),
    ];
  } finally {
    client.dispose();
  }
}
