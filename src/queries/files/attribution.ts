// Walks a file back through its recorded edits, newest first, to find the edit that added each line.
import { diffArrays } from 'diff';
import type { Hunk } from '../../opencode/tools/file-text';
import { entryOf } from '../../shared/collections';
import { Aligner } from './alignment';

/** Long lines prove no more than this many characters would. */
const MAX_LINE_WEIGHT = 40;
/** For lines that are no longer in the file, and are kept only so that older hunks still fit. */
const GONE = -1;

type Change = { kind: 'kept' | 'added' | 'removed'; line: number };

export class Attribution<Author> {
  /** By line of today's file. */
  readonly authors: (Author | undefined)[];
  readonly #numbers = new Map<string, number>();
  readonly #texts: string[] = [];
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

  /** A write stores no old text, so its lines are its own only until something older shows them. */
  undoOverwrite(lines: string[], author: Author): void {
    for (const at of this.#locate(
      lines.map((line) => this.#numberOf(line)),
      0,
    )) {
      const today = this.#today[at] ?? GONE;
      if (today === GONE || !this.#weightOf(this.#lines[at] as number)) continue;
      this.authors[today] = author;
      this.#provisional.add(today);
    }
  }

  /** Lines that a read showed, so that no later write can have introduced them. */
  noteExisting(lines: string[], hint: number): void {
    for (const at of this.#locate(
      lines.map((line) => this.#numberOf(line)),
      hint,
    ))
      this.#withdraw(at);
  }

  #undoHunk({ before, after, line }: Hunk, author: Author): void {
    const [old, changed] = [before, after].map((lines) => lines.map((text) => this.#numberOf(text))) as [
      number[],
      number[],
    ];
    // Compared anew, so that a line that was only re-indented or quoted counts as kept.
    const changes = diffArrays(old, changed).flatMap(({ added, removed, value }) =>
      value.map((own): Change => ({ kind: added ? 'added' : removed ? 'removed' : 'kept', line: own })),
    );
    const positions = this.#locate(changed, line);
    const found = positions.filter((at) => at >= 0);
    const [start] = found;
    if (start === undefined) return;

    const lines: number[] = [];
    const today: number[] = [];
    let [cursor, next] = [start, 0];
    const keepUpTo = (end: number): void => {
      for (; cursor < end; cursor++) {
        lines.push(this.#lines[cursor] as number);
        today.push(this.#today[cursor] as number);
      }
    };
    for (const change of changes) {
      if (change.kind === 'removed') {
        // It is still there if the edit was made in another checkout, or taken back by hand.
        const following = positions.slice(next).find((at) => at >= 0) ?? cursor + old.length;
        if (this.#lines.slice(cursor, following).includes(change.line)) continue;
        lines.push(change.line);
        today.push(GONE);
        continue;
      }
      const at = positions[next++] as number;
      if (at < 0) continue;
      keepUpTo(at);
      this.#withdraw(at);
      if (change.kind === 'kept') keepUpTo(at + 1);
      else this.#claim(cursor++, author);
    }
    this.#lines.splice(start, cursor - start, ...lines);
    this.#today.splice(start, cursor - start, ...today);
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

  #locate(lines: number[], hint: number | undefined): number[] {
    return new Aligner(lines, this.#lines, (line) => this.#weightOf(line)).align(hint);
  }

  #claim(at: number, author: Author): void {
    const today = this.#today[at] ?? GONE;
    if (today !== GONE && this.#weightOf(this.#lines[at] as number) > 0) this.authors[today] = author;
  }

  #withdraw(at: number): void {
    const today = this.#today[at] ?? GONE;
    if (this.#provisional.delete(today)) this.authors[today] = undefined;
  }

  #numberOf(line: string): number {
    const text = squeeze(line);
    return entryOf(this.#numbers, text, () => this.#texts.push(text) - 1);
  }

  #weightOf(line: number): number {
    return Math.min(this.#texts[line]?.length ?? 0, MAX_LINE_WEIGHT);
  }
}

/** Spacing and line endings say nothing about who wrote a line. */
function squeeze(line: string): string {
  return line.replace(/\s+/g, '');
}
