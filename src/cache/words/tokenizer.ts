import { isAscii, piecesOf, runsOf, STRETCH, wordsOfRun } from '../../shared/words';
import { FLAG_MARK } from './format';
import { TextMap } from './text-map';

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
  readonly #numbers = new TextMap();
  /** A stretch of one plain word has its token, which is even. Any other has twice its place in `#lists`, plus one. */
  readonly #stretches = new TextMap();
  readonly #lists: Token[] = [];

  eachToken(text: string, into: { push(token: Token): void }): void {
    const lists = this.#lists;
    for (let end = 0; end < text.length; end++) {
      const start = end;
      for (let code; end < text.length && ((code = text.charCodeAt(end)) >= 0x80 || IS_IN_STRETCH[code] === 1);) end++;
      if (end === start) continue;
      const known = this.#stretches.numberOf(text, start, end, this.#learn);
      if (known & 1) for (let at = known >> 1; lists[at] !== END; at++) into.push(lists[at] as Token);
      else into.push(known);
    }
    for (const flag of text.match(FLAG) ?? []) into.push(this.#tokenOf(FLAG_MARK + flag.slice(2).toLowerCase()) + 1);
  }

  readonly #learn = (stretch: string): number => {
    const lists = this.#lists;
    const start = lists.length;
    for (const run of isAscii(stretch) ? [stretch] : runsOf(stretch)) {
      for (const { text } of wordsOfRun(run)) lists.push(this.#tokenOf(text));
      for (const { text } of piecesOf(run)) if (text) lists.push(this.#tokenOf(text) + 1);
    }
    if (lists.length === start + 1 && (lists[start] as Token) % 2 === 0) return lists.pop() as Token;
    lists.push(END);
    return start * 2 + 1;
  };

  #tokenOf(word: string): Token {
    return this.#numbers.numberOf(word, 0, word.length, this.#addWord) * 2;
  }

  /** Keeps a copy, because a long slice would keep its whole passage in memory. */
  readonly #addWord = (word: string): number => this.words.push(word.length < 13 ? word : ` ${word}`.slice(1)) - 1;
}
