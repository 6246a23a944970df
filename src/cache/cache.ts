import type { History } from '../opencode/history';
import type { Listing } from '../opencode/listing';
import { locate } from '../opencode/locations';
import type { Session } from '../opencode/model';
import { entryOf } from '../shared/collections';
import { INDEX_NAMES, type IndexName } from './build-shard';
import type { MeaningSupplies, Supplier } from './indexes/meaning';
import { ModelFolder, modelPath } from './meaning/model-folder';
import { isInRange } from './ranges';
import type { Builder } from './saved-shards';
import { ShardFolder } from './shard-folder';
import { ShardedIndex } from './sharded-index';

/** The indexes of one history. Each is opened when first asked for. */
export class Cache {
  readonly folder: ShardFolder;
  readonly model: ModelFolder;
  readonly #history: History;
  readonly #build: Builder;
  readonly #indexes = new Map<IndexName, ShardedIndex>();

  constructor(history: History, cacheDir: string | undefined, build: Builder) {
    this.folder = new ShardFolder(cacheDir, locate(history.places).searched);
    this.model = new ModelFolder(modelPath(this.folder.root));
    this.#history = history;
    this.#build = build;
  }

  get isUsed(): boolean {
    return this.#indexes.size > 0;
  }

  isOpen(name: IndexName): boolean {
    return this.#indexes.has(name);
  }

  index(name: IndexName): ShardedIndex {
    return entryOf(this.#indexes, name, () => this.#open(name));
  }

  /** Brings the files of the named indexes up to date: by default, those that this process has used. */
  async maintain(
    listing: Listing,
    names: IndexName[] = [...this.#indexes.keys()],
    onProgress?: (index: IndexName, done: number, total: number) => void,
  ): Promise<void> {
    for (const name of names.filter((own) => own !== 'meaning' || this.model.exists))
      await this.index(name).maintain(listing, (done, total) => onProgress?.(name, done, total));
    // A deletion shows by replacing a file, and then the indexes that are not in use hold that session too.
    for (const name of this.folder.hasRemoved ? INDEX_NAMES : []) {
      if (!names.includes(name)) await this.#open(name).removeDeleted(listing);
    }
    this.folder.removeLeftovers();
  }

  clear(): void {
    this.close();
    this.#indexes.clear();
    this.folder.removeShards();
    this.folder.removeOlderFormats();
  }

  async turnOffMeaning(): Promise<void> {
    await this.model.remove();
    this.#indexes.get('meaning')?.close();
    this.folder.removeEverywhere('meaning');
  }

  close(): void {
    for (const index of this.#indexes.values()) index.close();
  }

  #open(name: IndexName): ShardedIndex {
    const supply: Supplier = (sessions) => (name === 'meaning' ? this.#meaningSupplies(sessions) : undefined);
    return new ShardedIndex(name, this.folder, this.#history, this.#build, supply);
  }

  #meaningSupplies(sessions: Session[]): MeaningSupplies {
    const earlierFiles = this.folder
      .list('meaning')
      .filter(({ rangeKey }) => sessions.some(({ createdAt }) => isInRange(rangeKey, createdAt)))
      .map(({ path }) => path);
    return { modelPath: this.model.path, earlierFiles };
  }
}
