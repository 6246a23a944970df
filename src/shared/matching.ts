import { fold, isAscii, isUnspaced, piecesOf, type Word, wordsOf } from './words';

/** A word, or words that must follow one another. */
export interface Term {
  words: string[];
  /** The last word may be the start of a longer one. */
  prefix: boolean;
}

export type Range = [start: number, end: number];

/** Undefined for a text with no words in it. */
export function termOf(text: string, prefix: boolean): Term | undefined {
  const found = wordsOf(text);
  const [previous, last] = [found.at(-2), found.at(-1)];
  if (!last) return undefined;
  const words = found.map((word) => word.text);
  if (!isUnspaced(last.text)) return { words, prefix };
  // Unspaced text may go on after the term, so its last character counts only as part of a pair.
  return previous && previous.end > last.start ? { words: words.slice(0, -1), prefix: false } : { words, prefix: true };
}

/** A quick test that spares splitting most texts. Words are letters and digits, so none is special in a pattern. */
function mayHold(lowerCase: string, words: string[]): boolean {
  return words.length === 1 ? lowerCase.includes(words[0] ?? '') : new RegExp(words.join('[^a-z0-9]+')).test(lowerCase);
}

/** A text, split once to look for any number of terms in it. */
export class Matcher {
  readonly #text: string;
  /** Only for ASCII, where letter case alone keeps a word from being a plain part of the text. */
  readonly #lowerCase: string | undefined;
  #split: Word[] | undefined;

  constructor(text: string) {
    this.#text = text;
    this.#lowerCase = isAscii(text) ? text.toLowerCase() : undefined;
  }

  get #words(): Word[] {
    return (this.#split ??= wordsOf(this.#text));
  }

  find({ words, prefix }: Term): Range[] {
    if (this.#lowerCase !== undefined && !mayHold(this.#lowerCase, words)) return [];
    const fits = (word: Word | undefined, index: number): boolean =>
      prefix && index === words.length - 1
        ? Boolean(word?.text.startsWith(words[index] ?? ''))
        : word?.text === words[index];
    const last = words.at(-1) ?? '';
    const ranges: Range[] = [];
    this.#words.forEach((word, at) => {
      if (words.every((_, index) => fits(this.#words[at + index], index))) {
        const { start, end } = this.#words[at + words.length - 1] as Word;
        ranges.push([word.start, isUnspaced(last) ? Math.min(end, start + last.length) : end]);
      } else if (words.length === 1 && word.text.includes(last)) {
        const piece = piecesOf(this.#text.slice(word.start, word.end)).find((candidate) => fits(candidate, 0));
        if (piece) ranges.push([word.start + piece.start, word.start + piece.end]);
      }
    });
    return ranges;
  }
}

/** Sorted, with overlaps joined. */
export function joinRanges(ranges: Range[]): Range[] {
  const joined: Range[] = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const previous = joined.at(-1);
    if (previous && start <= previous[1]) previous[1] = Math.max(previous[1], end);
    else joined.push([start, end]);
  }
  return joined;
}

/** What to look for in a text: words, or a regular expression. */
export type Pattern = { terms: Term[] } | { source: string; flags: string };

const MAX_MATCHES = 1000;

export function exactPattern(text: string, flags: string): { source: string; flags: string } {
  return { source: text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\r?\n/g, '\\r?\\n'), flags };
}

export function findPattern(text: string, pattern: Pattern): Range[] {
  if ('terms' in pattern) {
    const matcher = new Matcher(text);
    return joinRanges(pattern.terms.flatMap((term) => matcher.find(term)));
  }
  const ranges: Range[] = [];
  for (const match of text.matchAll(new RegExp(pattern.source, `${pattern.flags}g`))) {
    if (match[0] && ranges.push([match.index, match.index + match[0].length]) === MAX_MATCHES) break;
  }
  return ranges;
}

/** For narrowing a list as a person types: every typed word is somewhere in the text. */
export function containsWords(text: string, typed: string): boolean {
  const folded = fold(text);
  return typed.split(/\s+/).every((word) => folded.includes(fold(word)));
}
