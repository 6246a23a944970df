import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { lensOn } from '../../support/lens';
import { temporaryFolder } from '../../support/temporary';
import { WrittenHistory } from '../../support/written-history';

test('the shards of older formats are removed, and nothing else', async () => {
  const cacheDir = temporaryFolder();
  const hash = '0123456789abcdef';
  const shard = `words_1+2_${hash}.db`;
  const kept = [`v1/${hash}/notes.txt`, `v1/mine/${shard}`, `v999/${hash}/${shard}`, `v1-copy/${hash}/${shard}`];
  const all = [`v1/${hash}/${shard}`, `v3/${hash}/${shard}.77`, ...kept];
  for (const path of all.map((name) => join(cacheDir, name))) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '');
  }
  const lens = lensOn(new WrittenHistory('2.x').session('s').reply('s').save().dataDir, cacheDir);
  await lens.ask('token-usage', {});
  await lens.settle();
  expect(all.filter((name) => existsSync(join(cacheDir, name)))).toEqual(kept);
});
