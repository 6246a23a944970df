import type { Change, Project } from './description';
import type { Random } from './random';
import { SOURCE_FILE_BYTES } from './shapes';
import type { Text } from './text';

const STARTING_FILES = 600;
const CONTEXT_LINES = 4;
const MEAN_LINE_BYTES = 45;

/** A project's files as the sessions leave them, so that each patch applies to what the last one produced. */
export class Checkout {
  readonly project: Project;
  readonly #random: Random;
  readonly #text: Text;
  readonly #paths: string[];
  readonly #contents = new Map<string, string[]>();

  constructor(random: Random, text: Text, name: string) {
    this.#random = random;
    this.#text = text;
    this.project = { id: random.hex(40), directory: `/home/dev/${name}` };
    this.#paths = [...new Set(Array.from({ length: STARTING_FILES }, () => text.path()))];
  }

  /** A few files get most of the attention. */
  pickFile(): string {
    return this.#paths[this.#random.zipf(this.#paths.length, 8)]!;
  }

  linesOf(file: string): string[] {
    let lines = this.#contents.get(file);
    if (!lines) this.#contents.set(file, (lines = this.#text.code(this.#random.sample(SOURCE_FILE_BYTES))));
    return lines;
  }

  /** `bytes` covers the old and the new text together. */
  edit(file: string, bytes: number): Change {
    const lines = this.linesOf(file);
    const removedCount = Math.min(lines.length, Math.ceil(bytes / 2 / MEAN_LINE_BYTES));
    const start = this.#random.between(0, lines.length - removedCount);
    const end = start + removedCount;
    const removed = lines.slice(start, end);
    // About as much comes as goes, or a much-edited file would grow without bound.
    const added = this.#text.code(removed.join('\n').length - this.#random.below(MEAN_LINE_BYTES));
    this.#contents.set(file, lines.toSpliced(start, removedCount, ...added));
    const linesAbove = lines.slice(Math.max(0, start - CONTEXT_LINES), start);
    const linesBelow = lines.slice(end, end + CONTEXT_LINES);
    return { file, isNewFile: false, firstLine: start - linesAbove.length + 1, linesAbove, removed, added, linesBelow };
  }

  create(bytes: number): Change {
    let file = this.#text.path();
    while (this.#paths.includes(file)) file = this.#text.path();
    const added = this.#text.code(bytes);
    this.#paths.push(file);
    this.#contents.set(file, added);
    return newFile(file, added);
  }
}

export function newFile(file: string, added: string[]): Change {
  return { file, isNewFile: true, firstLine: 1, linesAbove: [], removed: [], added, linesBelow: [] };
}
