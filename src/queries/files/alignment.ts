// Finds where the lines of an old hunk are in a file that has changed since. Lines are compared as numbers.
import { sumOf } from '../../shared/collections';

/** More frequent lines, such as a closing brace, extend a match but do not start one. */
const COMMON_LINE = 12;
/** How far from the rest of its hunk a run may be found, beyond the hunk's own length. */
const MAX_GAP = 60;
/** In characters. A lighter run could match by chance, unless it lies right beside a heavier one. */
const SIGNIFICANT = 10;
const ADJACENT = 1;
/** In characters: what a run must weigh to be recognised anywhere in the file. */
const MOVED = 25;

interface Run {
  inHunk: number;
  inFile: number;
  length: number;
  weight: number;
}

/** Half-open bounds in the hunk and in the file. */
interface Window {
  hunk: [number, number];
  file: [number, number];
}

export class Aligner {
  readonly #hunk: number[];
  readonly #file: number[];
  readonly #weightOf: (line: number) => number;
  /** Where the file has each line of the hunk. An array, because every line of the file is looked up in it. */
  readonly #positions: (number[] | undefined)[];

  /** `weights` is by line number. */
  constructor(hunk: number[], file: number[], weights: number[]) {
    this.#hunk = hunk;
    this.#file = file;
    this.#weightOf = (line) => weights[line] ?? 0;
    const positions = (this.#positions = new Array<number[] | undefined>(weights.length));
    for (const line of hunk) positions[line] = [];
    for (let at = 0; at < file.length; at++) positions[file[at] as number]?.push(at);
  }

  /** For each line of the hunk, its position in the file, or -1. `hint` is where the hunk once began. */
  align(hint: number | undefined): number[] {
    const anchor = this.#heaviestRun(this.#whole, hint ?? 0);
    if (!anchor || !this.#canAnchor(anchor, hint)) return this.#hunk.map(() => -1);
    return this.#withMoved(
      this.#around(anchor, (run, side) => run.weight >= SIGNIFICANT || this.#isBesideMatch(run, side)),
    );
  }

  /** Takes any match, however light: for when missing a line does more harm than mistaking one. */
  alignLeniently(hint: number): number[] {
    const anchor = this.#heaviestRun(this.#whole, hint);
    return anchor ? this.#withMoved(this.#around(anchor, () => true)) : [];
  }

  /** A line that the file repeats may be someone else's, if the hunk's next line is not beside it to confirm it. */
  isDoubtful(positions: number[], inHunk: number): boolean {
    const isBroken = (step: number): boolean => {
      const neighbour = positions[inHunk + step];
      return neighbour !== undefined && neighbour - step !== positions[inHunk];
    };
    return this.#positions[this.#hunk[inHunk] as number]?.length !== 1 && (isBroken(-1) || isBroken(1));
  }

  get #whole(): Window {
    return { hunk: [0, this.#hunk.length], file: [0, this.#file.length] };
  }

  /** The anchor, and the runs that lie in order on either side of it. */
  #around(anchor: Run, accepts: (run: Run, side: Window) => boolean): number[] {
    const positions = this.#hunk.map(() => -1);
    for (const queue: [Run, Window][] = [[anchor, this.#whole]]; queue.length > 0;) {
      const [run, { hunk, file }] = queue.pop() as [Run, Window];
      for (let step = 0; step < run.length; step++) positions[run.inHunk + step] = run.inFile + step;
      const [hunkEnd, fileEnd] = [run.inHunk + run.length, run.inFile + run.length];
      const sides: Window[] = [
        {
          hunk: [hunk[0], run.inHunk],
          file: [hunk[0] > 0 ? file[0] : Math.max(0, run.inFile - run.inHunk - MAX_GAP), run.inFile],
        },
        {
          hunk: [hunkEnd, hunk[1]],
          file: [
            fileEnd,
            hunk[1] < this.#hunk.length ? file[1] : Math.min(this.#file.length, fileEnd + hunk[1] - hunkEnd + MAX_GAP),
          ],
        },
      ];
      for (const side of sides) {
        const next = this.#heaviestRun(side, run.inFile - run.inHunk);
        if (next && accepts(next, side)) queue.push([next, side]);
      }
    }
    return positions;
  }

  /** Adds the runs that were moved away from the rest. Only a line that the file has once can show where to. */
  #withMoved(positions: number[]): number[] {
    const taken = new Set(positions);
    const isFree = (inHunk: number, inFile: number): boolean =>
      positions[inHunk] === -1 && !taken.has(inFile) && this.#hunk[inHunk] === this.#file[inFile];
    this.#hunk.forEach((line, seed) => {
      const [at, another] = this.#positions[line] ?? [];
      if (at === undefined || another !== undefined || !isFree(seed, at)) return;
      let [start, end] = [seed, seed + 1];
      while (isFree(start - 1, at - seed + start - 1)) start--;
      while (isFree(end, at - seed + end)) end++;
      if (sumOf(this.#hunk.slice(start, end), this.#weightOf) < MOVED) return;
      for (let index = start; index < end; index++) taken.add((positions[index] = at - seed + index));
    });
    return positions;
  }

  /** One run must prove that the hunk is there: by its weight, or by being the whole hunk where it was left. */
  #canAnchor({ inHunk, inFile, length, weight }: Run, hint: number | undefined): boolean {
    const isUnique = this.#hunk.slice(inHunk, inHunk + length).some((line) => this.#positions[line]?.length === 1);
    const isWhole = length === this.#hunk.length;
    if (isWhole && inFile === hint) return true;
    return weight >= SIGNIFICANT ? isUnique || length > 2 : isWhole && isUnique;
  }

  #isBesideMatch({ inHunk, inFile, length }: Run, { hunk, file }: Window): boolean {
    const follows = hunk[0] > 0 && inFile - file[0] <= ADJACENT && inHunk - hunk[0] <= ADJACENT;
    const precedes =
      hunk[1] < this.#hunk.length && file[1] - inFile - length <= ADJACENT && hunk[1] - inHunk - length <= ADJACENT;
    return follows || precedes;
  }

  /** Of equal runs, the one whose shift from hunk to file is nearest to `shift`. */
  #heaviestRun({ hunk, file }: Window, shift: number): Run | undefined {
    if (hunk[0] >= hunk[1] || file[0] >= file[1]) return undefined;
    let best: Run | undefined;
    const distance = (run: Run): number => Math.abs(run.inFile - run.inHunk - shift);
    const scannedTo = new Map<number, number>();
    for (const mostFrequent of [COMMON_LINE, Infinity]) {
      for (let seed = hunk[0]; seed < hunk[1]; seed++) {
        const line = this.#hunk[seed] as number;
        const all = this.#positions[line] ?? [];
        if (this.#weightOf(line) === 0 || all.length > mostFrequent) continue;
        for (const at of all) {
          if (at >= file[1]) break;
          if (at < file[0] || (scannedTo.get(at - seed) ?? 0) > seed) continue;
          const run = this.#runThrough(seed, at, { hunk, file });
          scannedTo.set(at - seed, run.inHunk + run.length);
          if (!best || run.weight > best.weight || (run.weight === best.weight && distance(run) < distance(best)))
            best = run;
        }
      }
      if (best) return best;
    }
    return undefined;
  }

  #runThrough(seed: number, at: number, { hunk, file }: Window): Run {
    let [inHunk, inFile] = [seed, at];
    while (inHunk > hunk[0] && inFile > file[0] && this.#hunk[inHunk - 1] === this.#file[inFile - 1])
      [inHunk, inFile] = [inHunk - 1, inFile - 1];
    let [length, weight] = [0, 0];
    while (
      inHunk + length < hunk[1] &&
      inFile + length < file[1] &&
      this.#hunk[inHunk + length] === this.#file[inFile + length]
    ) {
      weight += this.#weightOf(this.#hunk[inHunk + length++] as number);
    }
    return { inHunk, inFile, length, weight };
  }
}
