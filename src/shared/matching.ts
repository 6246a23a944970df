import { entryOf } from './collections';
import { fold, isUnspaced, piecesOf, STRETCH, type Word, wordsOf } from './words';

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

const IN_STRETCH = /[A-Za-z0-9\x80-\uffff]/;
const cluesByTerm = new WeakMap<Term, RegExp>();

/** Matches wherever a term may start: at its first word in plain letters, or at anything that folding could change. */
function clueTo(term: Term): RegExp {
  const [first = ''] = term.words;
  return entryOf(cluesByTerm, term, () => new RegExp(`${exactPattern(first, '').source}|[\\x80-\\uffff]`, 'gi'));
}

/** The words of the first stretch from `start` on, and where it ends. */
function stretchFrom(text: string, start: number): [words: Word[], end: number] {
  STRETCH.lastIndex = start;
  const found = STRETCH.exec(text);
  return found ? [wordsOf(found[0], found.index), found.index + found[0].length] : [[], text.length];
}

/** Looks for terms in a text. It splits only the stretches that may hold one, since tool output is long. */
export class Matcher {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  /** Stops once it has at least `enough` matches. */
  find(term: Term, enough: number = Infinity): Range[] {
    const text = this.#text;
    const clue = clueTo(term);
    const ranges: Range[] = [];
    clue.lastIndex = 0;
    for (let found; ranges.length < enough && (found = clue.exec(text));) {
      let start = found.index;
      while (start > 0 && IN_STRETCH.test(text.charAt(start - 1))) start--;
      const [words, end] = stretchFrom(text, start);
      this.#findAmong(words, end, term, ranges);
      clue.lastIndex = end;
    }
    return ranges;
  }

  /** Adds the matches that start at one of `words`, reading on from `end` as far as a phrase needs. */
  #findAmong(words: Word[], end: number, { words: wanted, prefix }: Term, ranges: Range[]): void {
    let [following, readTo] = [words, end];
    const wordAt = (position: number): Word | undefined => {
      while (position >= following.length && readTo < this.#text.length) {
        const [more, next] = stretchFrom(this.#text, readTo);
        [following, readTo] = [following.concat(more), next];
      }
      return following[position];
    };
    const fits = (word: Word | undefined, index: number): boolean =>
      prefix && index === wanted.length - 1
        ? Boolean(word?.text.startsWith(wanted[index] ?? ''))
        : word?.text === wanted[index];
    const last = wanted.at(-1) ?? '';
    words.forEach((word, at) => {
      if (wanted.every((_, index) => fits(wordAt(at + index), index))) {
        const { start, end } = wordAt(at + wanted.length - 1) as Word;
        ranges.push([word.start, isUnspaced(last) ? Math.min(end, start + last.length) : end]);
      } else if (wanted.length === 1 && word.text.includes(last)) {
        const piece = piecesOf(this.#text.slice(word.start, word.end)).find((candidate) => fits(candidate, 0));
        if (piece) ranges.push([word.start + piece.start, word.start + piece.end]);
      }
    });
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
  let firstEmpty: number | undefined;
  for (const match of text.matchAll(new RegExp(pattern.source, `${pattern.flags}g`))) {
    if (!match[0]) firstEmpty ??= match.index;
    if (match[0] && ranges.push([match.index, match.index + match[0].length]) === MAX_MATCHES) break;
  }
  return ranges.length > 0 || firstEmpty === undefined || !text ? ranges : [lineAround(text, firstEmpty)];
}

/** Stands for a match that has no width, as one made only of lookaheads. */
function lineAround(text: string, index: number): Range {
  const start = index > 0 ? text.lastIndexOf('\n', index - 1) + 1 : 0;
  const end = text.indexOf('\n', index);
  return [start, end < 0 ? text.length : end];
}

/** For narrowing a list as a person types: every typed word is somewhere in the text. */
export function containsWords(text: string, typed: string): boolean {
  const folded = fold(text);
  return typed.split(/\s+/).every((word) => folded.includes(fold(word)));
}
