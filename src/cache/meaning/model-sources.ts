import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Model } from '../../shared/meaning-model';
import type { ModelSource } from './model-folder';

export interface DownloadOptions {
  signal?: AbortSignal;
  /** Counts the bytes of all files so far. */
  onProgress?: (bytes: number) => void;
}

/** `HF_ENDPOINT` is how Hugging Face's own clients are pointed at a mirror. */
export function hubAddress(): string {
  return (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
}

export function fromHub({ repository, revision }: Model, { signal, onProgress }: DownloadOptions = {}): ModelSource {
  let received = 0;
  return async ({ path, bytes }) => {
    const hub = hubAddress();
    const chunks: Uint8Array[] = [];
    const end = received + bytes;
    try {
      const response = await fetch(`${hub}/${repository}/resolve/${revision}/${path}`, { signal });
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
        chunks.push(chunk);
        if ((received += chunk.length) > end) throw new Error('it is larger than expected');
        onProgress?.(received);
      }
      if (received < end) throw new Error('it was cut short');
      return Buffer.concat(chunks);
    } catch (error) {
      signal?.throwIfAborted();
      const { message, cause } = error as Error;
      const isCut = chunks.length > 0 && received < end;
      const reason = isCut ? 'it was cut short' : (cause instanceof Error && cause.message) || message;
      throw new Error(`Cannot download ${path} from ${hub}: ${reason}.`, { cause: error });
    }
  };
}

/** Takes a copy of the model's repository, or a folder with just its files side by side. */
export function fromFolder(folder: string): ModelSource {
  return async ({ path }) => {
    const found = [path, basename(path)].map((own) => join(folder, own)).find((own) => existsSync(own));
    if (!found) throw new Error(`${folder} has no ${basename(path)}.`);
    return readFile(found);
  };
}
