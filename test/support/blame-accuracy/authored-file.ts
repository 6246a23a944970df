import { diffArrays } from 'diff';
import type { Random } from '../../bench/generator/random';
import { type Code, indented } from './code';
import type { AuthoredLine } from './score';

type Author = AuthoredLine['author'];

/** A file that knows who wrote each of its lines, and the ways in which anyone changes it. */
export class AuthoredFile {
  lines: AuthoredLine[] = [];
  ending = '\n';

  constructor(
    public path: string,
    readonly random: Random,
    readonly code: Code,
  ) {}

  get text(): string {
    return this.lines.map(({ text }) => text + this.ending).join('');
  }

  addFunctions(author: Author, count = 1): void {
    const gaps = [0, ...this.lines.flatMap(({ text }, index) => (text === '' ? [index + 1] : []))];
    this.#replace(this.random.pick(gaps), 0, this.code.functions(count), author);
  }

  addStatements(author: Author): void {
    this.rewrite(author, 0);
  }

  rewrite(author: Author, most = 6): void {
    const [start, count] = this.#stretch(most);
    const indent = /^\s*/.exec(this.lines[start]!.text)![0];
    this.#replace(start, count, indented(this.code.statements(this.random.between(1, 4)), indent), author);
  }

  changeWithinLine(author: Author): void {
    const at = this.random.pick([...this.lines.keys()].filter((index) => this.lines[index]!.text.includes('(')));
    this.#replace(at, 1, [this.lines[at]!.text.replace('(', `(${this.code.name()}, `)], author);
  }

  remove(): void {
    this.lines.splice(...this.#stretch(5));
  }

  /** Indents some lines, which stay their authors', inside a new block. */
  wrap(author: Author): void {
    const [start, count] = this.#stretch(8);
    const inner = this.lines.slice(start, start + count).map((line) => ({ ...line, text: indented([line.text])[0]! }));
    this.lines.splice(start, count, { text: `  if (${this.code.name()}) {`, author }, ...inner, {
      text: '  }',
      author,
    });
  }

  reindent(): void {
    const [from, to] = this.text.includes('\t') ? ['\t', '    '] : ['  ', '\t'];
    this.lines = this.lines.map(({ text, author }) => ({ text: text.replaceAll(from, to), author }));
  }

  switchLineEndings(): void {
    this.ending = this.ending === '\n' ? '\r\n' : '\n';
  }

  /** Moved lines stay their authors'. */
  move(): void {
    const moved = this.lines.splice(...this.#stretch(12));
    this.lines.splice(this.random.between(0, this.lines.length), 0, ...moved);
  }

  /** A copy belongs to whoever pasted it. */
  repeat(author: Author): void {
    const [start, count] = this.#stretch(4);
    const copied = this.lines.slice(start, start + count).map(({ text }) => text);
    this.#replace(this.random.between(0, this.lines.length), 0, copied, author);
  }

  #stretch(most: number): [start: number, count: number] {
    const start = this.random.below(this.lines.length);
    return [start, Math.min(most, this.random.between(1, most), this.lines.length - start)];
  }

  /** A line that is replaced by the same text was only quoted, and keeps its author. */
  #replace(start: number, count: number, texts: string[], author: Author): void {
    const old = this.lines.slice(start, start + count);
    const trimmed = (text: string) => text.trim();
    const changes = diffArrays(
      old.map(({ text }) => trimmed(text)),
      texts.map(trimmed),
    );
    const authors = changes.flatMap(({ added, removed, value }) => {
      if (added) return value.map(() => author);
      const passed = old.splice(0, value.length);
      return removed ? [] : passed.map((line) => line.author);
    });
    this.lines.splice(start, count, ...texts.map((text, index) => ({ text, author: authors[index] ?? null })));
  }
}
