import { setImmediate } from 'node:timers/promises';
import { Tokenizer } from '@huggingface/tokenizers';
import { LRUCache } from 'lru-cache';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { MEANING_MODEL } from '../../shared/meaning-model';
import { ModelFolder } from './model-folder';
import { DIMENSIONS, meanOf, type Vector } from './vectors';

/** The model costs about a millisecond a token, and a text's opening usually says what it is about. */
const MAX_TOKENS = 64;
/** Spares a running session's earlier turns from being embedded again with each new one. */
const REMEMBERED_TEXTS = 2000;

/** Turns text into a vector. Loading it takes a second and much memory, so import this file only when needed. */
export class Embedder {
  static #loaded: Promise<Embedder> | undefined;
  readonly #tokenizer: Tokenizer;
  readonly #session: InferenceSession;
  readonly #remembered = new LRUCache<string, Vector>({ max: REMEMBERED_TEXTS });

  private constructor(tokenizer: Tokenizer, session: InferenceSession) {
    this.#tokenizer = tokenizer;
    this.#session = session;
  }

  /** One for each thread. Checksums make every folder's model the same. */
  static in(path: string): Promise<Embedder> {
    return (this.#loaded ??= this.#load(new ModelFolder(path)).catch((error: unknown) => {
      this.#loaded = undefined;
      throw error;
    }));
  }

  static async #load(folder: ModelFolder): Promise<Embedder> {
    const { tokenizer, weights } = MEANING_MODEL.files;
    env.wasm.numThreads = 1; // shards are built side by side instead
    return new Embedder(
      new Tokenizer(JSON.parse((await folder.read(tokenizer)).toString()) as object, {}),
      await InferenceSession.create(await folder.read(weights)),
    );
  }

  countTokens(text: string): number {
    return this.#tokenizer.tokenize(text, { add_special_tokens: false }).length;
  }

  /** One text at a time: in a batch, this quantised model's result would depend on the other texts. */
  async embed(text: string): Promise<Vector> {
    const known = this.#remembered.get(text);
    if (known) return known;
    await setImmediate(); // the model holds the thread while it runs
    const { ids } = this.#tokenizer.encode(text);
    ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS); // keeps the closing mark
    const tensor = (values: number[]): Tensor => new Tensor('int64', values, [1, ids.length]);
    const { last_hidden_state: output } = await this.#session.run({
      input_ids: tensor(ids),
      attention_mask: tensor(ids.map(() => 1)),
      token_type_ids: tensor(ids.map(() => 0)),
    });
    const states = output?.data as Float32Array;
    const vector = meanOf(ids.map((_, token) => ({ values: states.subarray(token * DIMENSIONS), length: 1 })));
    this.#remembered.set(text, vector);
    return vector;
  }
}
