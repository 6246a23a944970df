// Walks a file back through its recorded edits, newest first, to find the edit that added each line.
import type { Hunk } from '../../opencode/tools/file-text';
import { entryOf } from '../../shared/collections';
import { Aligner } from './alignment';
import { changesBetween, squeeze } from './line-changes';

/** Long lines prove no more than this many characters would. */
const MAX_LINE_WEIGHT = 40;
/** For lines that are no longer in the file, and are kept only so that older hunks still fit. */
const GONE = -1;

export class Attribution<Author> {
  /** By line of today's file. */
  readonly authors: (Author | undefined)[];
  /** By a line's text, both as written and squeezed. */
  readonly #numbers = new Map<string, number>();
  readonly #texts: string[] = [];
  readonly #weights: number[] = [];
  /** The file as it was before the edits taken so far, and where each of its lines is today. */
  readonly #lines: number[];
  readonly #today: number[];
  /** Lines of a whole-file write, which may only have repeated them. */
  readonly #provisional = new Set<number>();

  constructor(lines: string[]) {
    this.authors = lines.map(() => undefined);
    this.#lines = lines.map((line) => this.#numberOf(line));
    this.#today = [...lines.keys()];
  }

  /** Takes back an edit, whose added lines get their author if they are still there. */
  undoEdit(hunks: Hunk[], author: Author): void {
    for (const hunk of hunks.toReversed()) this.#undoHunk(hunk.isFragment ? this.#widened(hunk) : hunk, author);
  }

  /** Whether all that an edit left is in the file, untouched. */
  holds(hunks: Hunk[]): boolean {
    return hunks.every(({ after, line }) =>
      this.#alignerOf(after)
        .align(line)
        .every((at, index, [first = 0]) => at >= 0 && at === first + index),
    );
  }

  /** A write stores no old text, so its lines are its own only until something older shows them. */
  undoOverwrite(lines: string[], author: Author): void {
    const aligner = this.#alignerOf(lines);
    aligner.align(0).forEach((at, index, positions) => {
      if (!aligner.isDoubtful(positions, index) && this.#claim(at, author))
        this.#provisional.add(this.#today[at] as number);
    });
  }

  /** Lines that a read showed, so that no later write can have introduced them. */
  noteExisting(lines: string[], hint: number): void {
    if (this.#provisional.size === 0) return;
    for (const at of this.#alignerOf(lines).alignLeniently(hint)) this.#withdraw(at);
  }

  #undoHunk({ before, after, line }: Hunk, author: Author): void {
    const aligner = this.#alignerOf(after);
    const positions = aligner.align(line);
    const [first] = positions.filter((at) => at >= 0);
    if (first === undefined) return;

    const added = new Set<number>();
    const restored = new Map<number, number[]>();
    let [cursor, next] = [first, 0];
    for (const { kind, text } of changesBetween(before, after)) {
      if (kind === 'removed') {
        const removed = this.#numberOf(text);
        // It is still there if the edit was made in another checkout, or taken back by hand.
        const following = positions.slice(next).find((at) => at >= 0) ?? Infinity;
        if (!this.#lines.slice(cursor, Math.min(following, cursor + before.length)).includes(removed))
          entryOf(restored, cursor, () => []).push(removed);
        continue;
      }
      const at = positions[next++] as number;
      if (at < 0) continue;
      cursor = at + 1;
      this.#withdraw(at);
      if (kind === 'kept') continue;
      if (!aligner.isDoubtful(positions, next - 1)) this.#claim(at, author);
      added.add(at);
    }

    for (const at of [...new Set([...added, ...restored.keys()])].sort((a, b) => b - a)) {
      const lines = restored.get(at) ?? [];
      this.#lines.splice(at, Number(added.has(at)), ...lines);
      this.#today.splice(at, Number(added.has(at)), ...lines.map(() => GONE));
    }
  }

  /** A replaced string can begin and end in mid-line. Where it has one place in the file, that gives the whole lines. */
  #widened(hunk: Hunk): Hunk {
    const [before, after] = [hunk.before.map(squeeze), hunk.after.map(squeeze)];
    const wanted = after.join('\n');
    const spans = this.#lines.flatMap((line, at) => {
      if (!wanted || !this.#texts[line]?.includes(after[0] ?? '')) return [];
      const span = this.#lines
        .slice(at, at + after.length)
        .map((own) => this.#texts[own])
        .join('\n');
      return span.includes(wanted) ? [{ span, at }] : [];
    });
    const [only] = spans;
    if (!only || spans.length > 1) return hunk;
    return {
      before: only.span.replace(wanted, () => before.join('\n')).split('\n'),
      after: only.span.split('\n'),
      line: only.at,
    };
  }

  #alignerOf(texts: string[]): Aligner {
    const lines = texts.map((text) => this.#numberOf(text));
    return new Aligner(lines, this.#lines, this.#weights);
  }

  /** False for a blank line, and for one that is no longer in the file. */
  #claim(at: number, author: Author): boolean {
    const today = this.#today[at] ?? GONE;
    if (today === GONE || this.#weights[this.#lines[at] as number] === 0) return false;
    this.authors[today] = author;
    return true;
  }

  #withdraw(at: number): void {
    const today = this.#today[at] ?? GONE;
    if (this.#provisional.delete(today)) this.authors[today] = undefined;
  }

  #numberOf(line: string): number {
    const known = this.#numbers.get(line);
    if (known !== undefined) return known;
    const text = squeeze(line);
    const number = entryOf(this.#numbers, text, () => {
      this.#weights.push(Math.min(text.length, MAX_LINE_WEIGHT));
      return this.#texts.push(text) - 1;
    });
    this.#numbers.set(line, number);
    return number;
  }
}
