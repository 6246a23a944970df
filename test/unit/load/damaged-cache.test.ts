import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ShardFolder } from '../../../src/cache/shard-folder';
import { Random } from '../../bench/generator/random';
import { cliOn } from '../../support/cli';
import { lensOn } from '../../support/lens';
import { CLI } from '../../support/mcp-client';
import { temporaryFolder } from '../../support/temporary';
import { edit, WrittenHistory } from '../../support/written-history';
import { filesIn, sized } from './histories';

const SESSIONS = 30;
const history = new WrittenHistory('1.x');
for (let index = 1; index <= SESSIONS; index++) {
  history.session(`s${index}`).prompt(`s${index}`, `zanzibar number${index}`);
  for (let step = 0; step < 4; step++) history.reply(`s${index}`, { cost: index, calls: [edit('a.txt')] });
}
const { dataDir } = history.save();
const EXPECTED = { cost: 2 * SESSIONS * (SESSIONS + 1), input: 400 * SESSIONS, hits: SESSIONS, edited: SESSIONS };

/** One figure or more from each index. */
async function figuresFrom(cacheDir: string) {
  const lens = lensOn(dataDir, cacheDir);
  try {
    const { total } = await lens.ask('token-usage', {});
    const { hits } = await lens.ask('search', { query: 'zanzibar', limit: 0 });
    const { edited } = await lens.ask('file-history', { path: '/work/shop/a.txt' });
    await lens.settle();
    return { cost: total.cost, input: total.input, hits: hits.length, edited: edited.length };
  } finally {
    lens.close();
  }
}

async function filledCache() {
  const cacheDir = temporaryFolder();
  expect(await figuresFrom(cacheDir)).toEqual(EXPECTED);
  return { cacheDir, shards: filesIn(cacheDir).map((path) => ({ path, bytes: readFileSync(path) })) };
}

test('no damage inside a shard changes a figure', async () => {
  const { cacheDir, shards } = await filledCache();
  const random = new Random(1);
  for (let round = 0; round < sized(24, 600); round++) {
    for (const { path, bytes } of shards) {
      const damaged = Buffer.from(bytes);
      let at = random.below(bytes.length);
      while (!bytes[at]) at = random.below(bytes.length); // most of so small a file is unused, and zero
      if (round % 4 === 0) damaged.fill(0, at, round % 8 ? Math.min(at + 512, bytes.length) : undefined);
      else damaged[at] ^= 1 << (round % 8);
      writeFileSync(path, damaged);
    }
    expect(await figuresFrom(cacheDir), `round ${round}`).toEqual(EXPECTED);
  }
});

test('a damaged shard in a read-only folder is built again in memory', async () => {
  const { cacheDir, shards } = await filledCache();
  for (const { path, bytes } of shards) {
    const pageBytes = bytes.readUInt16BE(16);
    writeFileSync(path, bytes.fill(0xff, pageBytes, 2 * pageBytes)); // opening a shard does not read its second page
  }
  const remove = vi.spyOn(ShardFolder.prototype, 'remove').mockReturnValue(); // permissions would not stop root
  onTestFinished(() => remove.mockRestore());
  expect(await figuresFrom(cacheDir)).toEqual(EXPECTED);
  expect((await lensOn(dataDir, cacheDir).ask('token-usage', {})).warnings).toEqual([
    expect.stringContaining(`Cannot save the cache in ${cacheDir}`),
  ]);
});

test.skipIf(process.platform === 'win32').each([0, 20, 64])(
  'on a disk that takes only %i blocks of a file, the answer is right and says so',
  (blocks) => {
    const { flags, env } = cliOn(dataDir);
    // A limit on file size fails as a full disk does, once its signal is ignored.
    const ignoreSignal = ['--import', 'data:text/javascript,process.on("SIGXFSZ", () => {})'];
    const command = [process.execPath, ...ignoreSignal, CLI, 'token-usage', '--json', ...flags];
    const output = execFileSync('sh', ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', ...command], {
      env,
      stdio: 'pipe',
    });
    expect(JSON.parse(String(output))).toMatchObject({
      total: { cost: EXPECTED.cost },
      warnings: [expect.stringContaining('Cannot save the cache')],
    });
    expect(filesIn(flags.at(-1)!)).toEqual([]);
  },
);
