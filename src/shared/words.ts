// The one tokenizer behind the index, the query, snippets and highlights.

/** Scripts written without spaces, which are cut into overlapping pairs of characters. */
const UNSPACED = String.raw`[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]&&[\p{L}\p{N}\p{M}]]`;
const RUN = new RegExp(
  String.raw`[[\p{L}\p{N}]--${UNSPACED}][[[\p{L}\p{N}]--${UNSPACED}]\p{M}]*|${UNSPACED}+|\p{Emoji_Presentation}`,
  'gv',
);
const ASCII_RUN = /[A-Za-z0-9]+/g;
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, 'v');
const WORD_CHARACTER = /[\p{L}\p{N}\p{M}]/gu;
const NOT_ASCII = /[^\0-\x7f]/;
/** Latin, Greek and Cyrillic accents, and Hebrew and Arabic vowel marks. Other scripts' marks make different words. */
const ACCENTS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\u0640|\u0670|[^\p{L}\p{N}\p{M}\p{So}]/gu;
const UNDECOMPOSED: Record<string, string> = { ς: 'σ', ø: 'o', ł: 'l', đ: 'd', æ: 'ae', œ: 'oe', ß: 'ss' };
const BEFORE_CASE_CHANGE = /[\p{Ll}\p{N}](?=\p{Lu})|\p{Lu}(?=\p{Lu}\p{Ll})/gu;
/** Longer runs are encoded data, not identifiers. */
const LONGEST_IDENTIFIER = 64;

/** No word crosses the end of a stretch, so each can be split alone. */
export const STRETCH = /[A-Za-z0-9\x80-\uffff]+/g;

export interface Word {
  /** Without case or accents. */
  text: string;
  start: number;
  end: number;
}

export function isAscii(text: string): boolean {
  return !NOT_ASCII.test(text);
}

export function fold(text: string): string {
  if (isAscii(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .toUpperCase()
    .toLowerCase()
    .replace(ACCENTS, '')
    .replace(/[ςøłđæœß]/g, (letter) => UNDECOMPOSED[letter] ?? letter);
}

export function isUnspaced(run: string): boolean {
  return run.charCodeAt(0) > 0xdff && STARTS_UNSPACED.test(run);
}

function patternFor(text: string): RegExp {
  return isAscii(text) ? ASCII_RUN : RUN; // the same result, faster
}

/** The runs of letters and digits in a text, as written. */
export function runsOf(text: string): string[] {
  return text.match(patternFor(text)) ?? [];
}

/** A run is one word, unless its script has no spaces: then it is each pair of characters, and the last alone. */
export function wordsOfRun(run: string, offset: number = 0): Word[] {
  if (!isUnspaced(run)) {
    const text = fold(run);
    return text ? [{ text, start: offset, end: offset + run.length }] : [];
  }
  const characters = run.normalize('NFKC').match(WORD_CHARACTER) ?? []; // ㈠ normalises to brackets and all
  const limit = offset + run.length; // normalising can change the length
  let start = offset;
  return characters.map((character, index) => {
    const text = character + (characters[index + 1] ?? '');
    const word = { text, start: Math.min(start, limit - 1), end: Math.min(start + text.length, limit) };
    start += character.length;
    return word;
  });
}

export function wordsOf(text: string, offset: number = 0): Word[] {
  const words: Word[] = [];
  let end = 0;
  for (const run of runsOf(text)) {
    const start = text.indexOf(run, end);
    end = start + run.length;
    for (const word of wordsOfRun(run, offset + start)) words.push(word);
  }
  return words;
}

/** What else an identifier is found by: `getUserName` by `get`, `user`, `name` and `username`. */
export function piecesOf(run: string): Word[] {
  if (run.length > LONGEST_IDENTIFIER) return [];
  const pieces: Word[] = [];
  const add = (start: number, end: number): number => pieces.push({ text: fold(run.slice(start, end)), start, end });
  let start = 0;
  while (BEFORE_CASE_CHANGE.test(run)) {
    add(start, BEFORE_CASE_CHANGE.lastIndex);
    if (start > 0) add(start, run.length);
    start = BEFORE_CASE_CHANGE.lastIndex;
  }
  if (start > 0) add(start, run.length);
  return pieces;
}
