import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { DAY } from '../../src/shared/format';
import { each, keystrokes, type Measurement, median, ms, quantile, type Subject, timed } from './measurement';
import { type Ask, withWorker } from './processes';
import { Agent } from './streaming';

/** From an empty cache and a new worker, until a search covers that many sessions, which are indexed newest first. */
async function newestWeekSearchable(subject: Subject): Promise<number> {
  mkdirSync(subject.cacheDir, { recursive: true });
  const cacheDir = mkdtempSync(join(subject.cacheDir, 'empty-'));
  const time = await withWorker({ ...subject, cacheDir }, (ask) =>
    timed(async () => {
      const { sessions } = await ask('list-sessions', { limit: 0 });
      const inWeek = sessions.filter(({ createdAt }) => createdAt > sessions[0].createdAt - 7 * DAY).length;
      while ((await ask('search', { query: 'warm', partial: true })).searched < inWeek) await setTimeout(50);
    }),
  );
  rmSync(cacheDir, { recursive: true, force: true, maxRetries: 5 });
  return time;
}

async function newMessageFound(subject: Subject, ask: Ask): Promise<Measurement[]> {
  if (subject.layout === 'legacy') return [];
  const agent = new Agent(subject);
  const time = await median(5, (run) => {
    agent.start(`unheard${run}of`);
    return timed(async () => {
      if ((await ask('search', { query: `role:user unheard${run}of` })).hits.length !== 1) throw new Error('Not found');
    });
  }).finally(() => agent.close());
  return [ms('Search for a message just written', time, 2000)];
}

/** Round trips to the worker, as the extension host makes them, with the cache built. */
export async function measureQueries(subject: Subject): Promise<Measurement[]> {
  const { facts } = subject;
  const newestWeek = await newestWeekSearchable(subject);
  return withWorker(subject, async (ask) => {
    const typical = (name, question) => median(7, () => timed(() => ask(name, question)));
    const firstHits = (pattern: string) =>
      timed(async () => {
        const found = new AbortController();
        const onProgress = ({ hits }) => hits?.length && found.abort();
        await ask('grep', { pattern }, { signal: found.signal, onProgress }).catch((error) => {
          if (!found.signal.aborted) throw error;
        });
      });
    await ask('maintain-cache', {});
    await ask('search', { query: 'warm' });
    const typing = await each(keystrokes(facts, 10), (query) =>
      timed(() => ask('search', { query, limit: 20, perSession: 3, partial: true })),
    );
    const path = facts.muchEditedFile;
    const grep = (pattern: string) => timed(() => ask('grep', { pattern, limit: 0 }));
    return [
      ms('Newest week searchable, empty cache', newestWeek, 2000),
      ms('Search as typed, median', quantile(typing, 0.5)),
      ms('Search as typed, 95th percentile', quantile(typing, 0.95), 50),
      ms('`grep`, first hits', await median(5, (run) => firstHits(`${facts.commonWords[run]}\\W+\\w+`)), 300),
      ms('`grep`, all hits of a rare word', await median(3, (run) => grep(facts.rareWords[run]!))),
      ms('`grep`, a pattern with no fixed text', await grep('[q-z]{9}\\d{9}')),
      ms('CodeLens', await typical('file-lens', { path }), 10),
      ms('Blame of the most edited file', await typical('blame', { path, text: facts.muchEditedFileContents }), 200),
      ...(await newMessageFound(subject, ask)),
    ];
  });
}
