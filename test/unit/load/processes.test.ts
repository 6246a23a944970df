import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BroadcastChannel } from 'node:worker_threads';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Lens } from '../../../src/queries/lens';
import { QueryClient } from '../../../src/worker/client';
import { TaskPool } from '../../../src/worker/task-pool';
import { cliOn } from '../../support/cli';
import { connect } from '../../support/mcp-client';
import { temporaryFolder } from '../../support/temporary';
import { contentsOf, filesIn, generated, sized } from './histories';

const { dataDir, total, counts, rareWords } = generated('2.x');

function openWindow(cacheDir: string) {
  const client = new QueryClient(join(import.meta.dirname, 'mortal-worker.mjs'));
  onTestFinished(() => client.dispose());
  const places = { folders: [dataDir], discover: false, cacheDir };
  return { ask: (name, question = {}, options = {}) => client.ask(places, name, question, options), client };
}

async function startServer({ flags, env }, more = {}) {
  const server = await connect([...flags, '--project', 'all'], { env: { ...env, ...more } });
  onTestFinished(server.close);
  return server;
}

test(
  'windows and servers that start together on an empty cache agree',
  { timeout: sized(120_000, 900_000) },
  async () => {
    const before = contentsOf(dataDir);
    const cli = cliOn(dataDir);
    const cacheDir = cli.flags.at(-1)!;
    const windows = Array.from({ length: sized(2, 5) }, () => openWindow(cacheDir));
    const servers = await Promise.all(Array.from({ length: sized(3, 30) }, () => startServer(cli)));
    const askers = [
      ...windows.map(({ ask }) => ask),
      ...servers.map(
        ({ call }) =>
          (name, question) =>
            call(name.replace('-', '_'), question, { timeout: 900_000 }),
      ),
    ];
    const closing = openWindow(cacheDir);
    const closed = closing.ask('maintain-cache', {}, { onProgress: () => closing.client.dispose() }).catch(() => {});
    const answers = await Promise.all(
      askers.map(async (ask) => [
        await ask('token-usage', {}),
        await ask('search', { query: `"${rareWords[0]}"`, limit: 5 }),
      ]),
    );
    await Promise.all([closed, ...windows.map(({ ask }) => ask('maintain-cache'))]);

    const found = ({ hits }) => hits.map(({ messageId }) => messageId).sort();
    for (const [usage, search] of answers) {
      expect(usage).toMatchObject({ total, warnings: [] });
      expect(search).toMatchObject({ searched: counts.sessions, warnings: [] });
      expect(found(search)).toEqual(found(answers[0][1]));
    }
    expect(found(answers[0][1])).not.toEqual([]);
    const ranges = filesIn(cacheDir).flatMap((path) => /\w+_\d+\+\d+(?=_\w+\.db$)/.exec(path) ?? []);
    expect(ranges).toEqual([...new Set(ranges)]);
    expect(contentsOf(dataDir)).toEqual(before);
  },
);

test('readers that start together build each shard once between them', async () => {
  const tasks = new TaskPool();
  const run = vi.spyOn(tasks, 'run');
  const cacheDir = temporaryFolder();
  const lenses = [1, 2, 3].map(() => new Lens({ folders: [dataDir], discover: false, cacheDir }, tasks));
  // On a stalled machine a claim would lapse.
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  expect(await Promise.all(lenses.map((lens) => lens.ask('token-usage', {})))).toMatchObject(Array(3).fill({ total }));
  expect(run).toHaveBeenCalledTimes(filesIn(cacheDir).length);
});

test('an engine that is killed while saving says so, and the next call is right', async () => {
  const cli = cliOn(dataDir);
  const FUSE = join(temporaryFolder(), 'fuse');
  writeFileSync(FUSE, '');
  const NODE_OPTIONS = `--import ${pathToFileURL(join(import.meta.dirname, 'dies-saving.mjs'))}`;
  const { call } = await startServer(cli, { FUSE, NODE_OPTIONS });
  await expect(call('token_usage')).rejects.toThrow('The process that reads history stopped');
  expect(filesIn(cli.flags.at(-1)!)).toContainEqual(expect.stringMatching(/\.db\.\d+$/));
  expect(await call('token_usage')).toMatchObject({ total, warnings: [] });
});

test.each([
  ['exit', 'A background thread stopped.'],
  ['throw', 'A background thread failed: Out of luck'],
])('a worker that dies by %s fails its calls, and the next is right', async (how, message) => {
  const { ask } = openWindow(temporaryFolder());
  const { cursor } = await ask('wait-for-change');
  const waiting = ask('wait-for-change', { cursor });
  const channel = new BroadcastChannel('die');
  onTestFinished(() => channel.close());
  channel.postMessage(how);
  await expect(waiting).rejects.toThrow(message);
  expect(await ask('token-usage')).toMatchObject({ total, warnings: [] });
});
