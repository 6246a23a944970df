import { groupBy, sumOf } from '../../shared/collections';
import type { Connection } from '../../sqlite/connection';
import { packed } from '../packed-numbers';
import { headOf, MOST_BYTES_PER_GAP, STEP, writeGaps } from './format';
import type { Token, Tokenizer } from './tokenizer';

/** In the stream of tokens, parts one passage from the next so that no phrase spans them. */
const BREAK = -2;
const BLOCK_TOKENS = 16_384;

/** Gathers the passages of one tier, and writes them as ./format.ts describes. */
export class PostingsWriter {
  readonly #tokenizer: Tokenizer;
  /** In blocks, since growing one array would leave several times its size as garbage. */
  readonly #full: Int32Array[] = [];
  #block = new Int32Array(BLOCK_TOKENS);
  #length = 0;
  #passages = 0;

  constructor(tokenizer: Tokenizer) {
    this.#tokenizer = tokenizer;
  }

  /** Returns the passage's number within the tier. */
  add(text: string): number {
    this.push(BREAK);
    this.#tokenizer.eachToken(text, this);
    return this.#passages++;
  }

  write(shard: Connection, tier: string): void {
    const { words } = this.#tokenizer;
    const { positions, bounds, starts } = this.#sortByWord();
    shard.run('INSERT INTO tiers VALUES (?, ?)', [tier, packed(new Uint32Array(starts))]);

    const present: number[] = [];
    for (let word = 0; word < words.length; word++) if (bounds[word] !== bounds[word + 1]) present.push(word);
    for (const [head, numbers] of groupBy(present, (word) => headOf(words[word] as string))) {
      const count = sumOf(numbers, (word) => (bounds[word + 1] as number) - (bounds[word] as number));
      const gaps = new Uint8Array(count * MOST_BYTES_PER_GAP);
      let end = 0;
      const ends = numbers.map(
        (word) => (end = writeGaps(positions, bounds[word] as number, bounds[word + 1] as number, gaps, end)),
      );
      const list = Buffer.from(` ${numbers.map((word) => words[word]).join(' ')} `); // sql.js is slow at encoding
      shard.run('INSERT INTO words VALUES (NULL, ?, ?, CAST(? AS TEXT), ?)', [
        tier,
        head,
        list,
        packed(new Uint32Array([0, ...ends])),
      ]);
      shard.run('INSERT INTO positions VALUES (last_insert_rowid(), ?)', [gaps.subarray(0, end)]);
    }
  }

  push(token: Token): void {
    if (this.#length === BLOCK_TOKENS) {
      this.#full.push(this.#block);
      [this.#block, this.#length] = [new Int32Array(BLOCK_TOKENS), 0];
    }
    this.#block[this.#length++] = token;
  }

  /** A counting sort. Word `n` has the positions from `bounds[n]` to `bounds[n + 1]`. `starts` ends with the tier's end. */
  #sortByWord(): { positions: Uint32Array; bounds: Uint32Array; starts: number[] } {
    const blocks = [...this.#full.splice(0), this.#block.subarray(0, this.#length)];
    const bounds = new Uint32Array(this.#tokenizer.words.length + 1);
    for (const tokens of blocks)
      for (let index = 0; index < tokens.length; index++) {
        const token = tokens[index] as Token;
        if (token !== BREAK) (bounds[(token >> 1) + 1] as number)++;
      }
    for (let word = 1; word < bounds.length; word++) (bounds[word] as number) += bounds[word - 1] as number;

    const positions = new Uint32Array(bounds.at(-1) as number);
    const next = bounds.slice();
    const starts: number[] = [];
    let position = 0;
    for (const tokens of blocks)
      for (let index = 0; index < tokens.length; index++) {
        const token = tokens[index] as Token;
        const isPiece = token & 1;
        if (!isPiece) position += STEP;
        if (token === BREAK) starts.push(position);
        else positions[(next[token >> 1] as number)++] = position + isPiece;
      }
    return { positions, bounds, starts: [...starts, position + STEP] };
  }
}
