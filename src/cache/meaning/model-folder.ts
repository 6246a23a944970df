// Search by meaning is on exactly while this folder exists, so every window and process agrees without a setting.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { MEANING_MODEL, type Model, type ModelFile } from '../../shared/meaning-model';

/** Gets a file's content from a server or from another folder. */
export type ModelSource = (file: ModelFile) => Promise<Buffer>;

function isIntact(content: Buffer, { sha256 }: ModelFile): boolean {
  return createHash('sha256').update(content).digest('hex') === sha256;
}

export function modelPath(cacheRoot: string, { revision }: Model = MEANING_MODEL): string {
  return join(cacheRoot, 'models', revision);
}

export class ModelFolder {
  readonly path: string;
  readonly #model: Model;

  constructor(path: string, model: Model = MEANING_MODEL) {
    this.path = path;
    this.#model = model;
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  async isIntact(): Promise<boolean> {
    const reads = await Promise.allSettled(Object.values(this.#model.files).map((file) => this.read(file)));
    return reads.every(({ status }) => status === 'fulfilled');
  }

  async read(file: ModelFile): Promise<Buffer> {
    const content = await readFile(join(this.path, basename(file.path))).catch(() => undefined);
    if (content && isIntact(content, file)) return content;
    throw new Error(`The model in ${this.path} is damaged. Enable search by meaning again to replace it.`);
  }

  /** Nothing is written until every file has been checked, and then the folder appears whole. */
  async install(source: ModelSource): Promise<void> {
    const contents = new Map<string, Buffer>();
    for (const file of Object.values(this.#model.files)) {
      const content = await source(file);
      if (!isIntact(content, file)) throw new Error(`${file.path} is not the expected file: its checksum differs.`);
      contents.set(basename(file.path), content);
    }
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    const unfinished = await mkdtemp(`${this.path}.`);
    try {
      for (const [name, content] of contents) await writeFile(join(unfinished, name), content);
      await this.remove();
      await rename(unfinished, this.path);
    } finally {
      await rm(unfinished, { recursive: true, force: true });
    }
  }

  remove(): Promise<void> {
    return rm(this.path, { recursive: true, force: true });
  }
}
