import { isAscii, piecesOf, runsOf, STRETCH, wordsOfRun } from '../../shared/words';
import { FLAG_MARK } from './format';
import { HASH_SEED, hashWith, TextTable, withRoom } from './text-table';

const FLAG = / -[A-Za-z][A-Za-z0-9]*/g;
const IS_IN_STRETCH = Uint8Array.from({ length: 0x80 }, (_, code) =>
  Number(!!String.fromCharCode(code).match(STRETCH)),
);
const END = -1;

/** A word's number, doubled, plus one if it is only a piece of the word before. */
export type Token = number;

/** Numbers the words of src/shared/words.ts. Each distinct stretch of text is split only once. */
export class Tokenizer {
  /** By number. */
  readonly words: string[] = [];
  readonly #words = new TextTable();
  readonly #stretches = new TextTable();
  /** For each stretch, where its tokens start in `#tokens`. */
  #firsts = new Int32Array(1024);
  #tokens = new Int32Array(1024);
  #length = 0;

  eachToken(text: string, into: { push(token: Token): void }): void {
    for (let end = 0; end < text.length; end++) {
      const start = end;
      let hash = HASH_SEED;
      for (; end < text.length; end++) {
        const code = text.charCodeAt(end);
        if (code < 0x80 && IS_IN_STRETCH[code] === 0) break;
        hash = hashWith(hash, code);
      }
      if (end === start) continue;
      const known = this.#stretches.size;
      const stretch = this.#stretches.numberOf(text, start, end, hash);
      if (stretch === known) this.#learn(stretch, text.slice(start, end));
      const tokens = this.#tokens;
      for (let at = this.#firsts[stretch] as number; tokens[at] !== END; at++) into.push(tokens[at] as Token);
    }
    for (const flag of text.match(FLAG) ?? [])
      into.push(this.#numberOf(FLAG_MARK + flag.slice(2).toLowerCase()) * 2 + 1);
  }

  #learn(stretch: number, written: string): void {
    (this.#firsts = withRoom(this.#firsts, stretch + 1))[stretch] = this.#length;
    for (const run of isAscii(written) ? [written] : runsOf(written)) {
      for (const { text } of wordsOfRun(run)) this.#keep(this.#numberOf(text) * 2);
      for (const { text } of piecesOf(run)) if (text) this.#keep(this.#numberOf(text) * 2 + 1);
    }
    this.#keep(END);
  }

  #keep(token: Token): void {
    (this.#tokens = withRoom(this.#tokens, this.#length + 1))[this.#length++] = token;
  }

  #numberOf(word: string): number {
    let hash = HASH_SEED;
    for (let index = 0; index < word.length; index++) hash = hashWith(hash, word.charCodeAt(index));
    const number = this.#words.numberOf(word, 0, word.length, hash);
    // A copy, because a long slice would keep its whole passage in memory.
    if (number === this.words.length) this.words.push(word.length < 13 ? word : ` ${word}`.slice(1));
    return number;
  }
}
