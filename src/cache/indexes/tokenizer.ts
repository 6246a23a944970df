import { piecesOf, runsOf, type Word, wordsOfRun } from '../../shared/words';

/** Marks a word written as a command's flag, so that `rm -rf` can be told from `rm` without `rf`. */
export const FLAG_MARK = '\u2010';
const FLAG = / -[A-Za-z][A-Za-z0-9]*/g;

/**
 * FTS4 splits plain ASCII words as we do, and much faster. This finds the rest: stretches between ASCII punctuation
 * that hold another character, a NUL (where FTS4 would stop) or a change of case.
 */
const NEEDS_US =
  // eslint-disable-next-line no-control-regex
  /(?<![A-Za-z0-9])[A-Za-z0-9]*?(?:[^\x01-\x7f]|[a-z0-9][A-Z]|[A-Z][A-Z][a-z])[A-Za-z0-9\0\x80-\uffff]*/g;

interface Stretch {
  words: string;
  pieces: string[];
}

/** Rewrites passages so that FTS4's simple tokenizer finds the words of src/shared/words.ts in them. */
export class Tokenizer {
  readonly #known = new Map<string, Stretch>();

  tokens(text: string): string {
    const extras = new Set((text.match(FLAG) ?? []).map((flag) => FLAG_MARK + flag.slice(2).toLowerCase()));
    const words = text.replace(NEEDS_US, (written) => {
      const stretch = this.#known.get(written) ?? this.#learn(written);
      for (const piece of stretch.pieces) extras.add(piece);
      return stretch.words;
    });
    // The extras come last, apart and sorted, so that they seldom pass for a phrase.
    return `${words} ${FLAG_MARK} ${[...extras].sort().join(' ')}`;
  }

  #learn(written: string): Stretch {
    // A copy, because a slice would keep its whole passage in memory.
    const own = written.length < 13 ? written : structuredClone(written);
    const texts = (split: (run: string) => Word[]): string[] =>
      runsOf(own).flatMap((run) => split(run).map(({ text }) => text));
    const stretch = { words: texts(wordsOfRun).join(' '), pieces: texts(piecesOf) };
    this.#known.set(own, stretch);
    return stretch;
  }
}
