import { createHash } from 'node:crypto';
import { readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { sumOf } from '../shared/collections';
import { DAY } from '../shared/format';
import type { IndexName } from './build-shard';

/** Raise it whenever a reader, the tokenizer or an index would store something different. */
const FORMAT_VERSION = 5;
const SHARD_NAME = /^([a-z]+)_(\d+\+\d+)_[0-9a-f]{16}\.db(\.\d+|\.lock)?$/;
const VERSION_NAME = /^v(\d+)$/;
const FOLDER_NAME = /^[0-9a-f]{16}$/;
const UNFINISHED_WRITE_MS = 10 * 60_000;
const UNUSED_FOLDER_MS = 30 * DAY;

function digest(value: unknown): string {
  return createHash('sha1').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

/** The cache is disposable, and other processes share it, so a step that fails is simply not taken. */
export function attempt<Value>(step: () => Value): Value | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

function filesIn(folder: string): { name: string; path: string; age: number; size: number }[] {
  return (attempt(() => readdirSync(folder)) ?? []).map((name) => {
    const path = join(folder, name);
    const { mtimeMs = Date.now(), size = 0 } = attempt(() => statSync(path)) ?? {};
    return { name, path, age: Date.now() - mtimeMs, size };
  });
}

/** Where the shards of one set of data folders live. */
export class ShardFolder {
  /** Shared by every history. */
  readonly root: string;
  readonly path: string;
  /** Whether this process has taken a file away. */
  hasRemoved = false;

  constructor(cacheDir: string | undefined, searched: string[]) {
    this.root = cacheDir ?? envPaths('session-lens', { suffix: '' }).cache;
    this.path = join(this.root, `v${FORMAT_VERSION}`, digest(searched.toSorted()));
  }

  get bytes(): number {
    return sumOf(filesIn(this.path), ({ size }) => size);
  }

  /** Named after its content, so that it is never overwritten and another process can tell that it exists. */
  fileFor(index: IndexName, rangeKey: string, content: unknown): string {
    return join(this.path, `${index}_${rangeKey}_${digest(content)}.db`);
  }

  /** An index's saved shards, newest first. */
  list(index: IndexName): { rangeKey: string; path: string }[] {
    return filesIn(this.path)
      .sort((a, b) => a.age - b.age)
      .flatMap(({ name, path }) => {
        const [, indexName, rangeKey = '', unfinished] = SHARD_NAME.exec(name) ?? [];
        return indexName === index && !unfinished ? [{ rangeKey, path }] : [];
      });
  }

  remove(path: string): void {
    this.hasRemoved = true;
    attempt(() => rmSync(path, { force: true, recursive: true }));
  }

  /** Removes an index's shards for every set of data folders. */
  removeEverywhere(index: IndexName): void {
    for (const folder of filesIn(dirname(this.path))) {
      for (const { name, path } of filesIn(folder.path)) if (SHARD_NAME.exec(name)?.[1] === index) this.remove(path);
    }
  }

  /** Removes what killed writers and older formats left, and the shards of data folders that nothing has opened for a month. */
  removeLeftovers(): void {
    attempt(() => utimesSync(this.path, new Date(), new Date()));
    for (const { name, path, age } of filesIn(this.path)) {
      if (SHARD_NAME.exec(name)?.[3] && age > UNFINISHED_WRITE_MS) this.remove(path);
    }
    for (const folder of filesIn(dirname(this.path))) {
      if (FOLDER_NAME.test(folder.name) && folder.age > UNUSED_FOLDER_MS) this.removeShards(folder.path);
    }
    this.removeOlderFormats();
  }

  /** Nothing keeps them current, so they would hold the words of deleted sessions for ever. */
  removeOlderFormats(): void {
    const older = filesIn(dirname(dirname(this.path))).filter(
      ({ name }) => Number(VERSION_NAME.exec(name)?.[1]) < FORMAT_VERSION,
    );
    for (const folder of older.flatMap(({ path }) => filesIn(path))) {
      if (FOLDER_NAME.test(folder.name)) this.removeShards(folder.path);
    }
  }

  removeShards(folder: string = this.path): void {
    for (const { name, path } of filesIn(folder)) if (SHARD_NAME.test(name)) this.remove(path);
  }
}
