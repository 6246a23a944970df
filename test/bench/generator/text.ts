import type { Random } from './random';
import { CJK_WORDS, FIRST_SUBJECT_RANK, WORDS } from './vocabulary';

const FOLDERS = ['src', 'src', 'src/lib', 'src/components', 'src/server', 'packages/core/src', 'test', 'scripts'];
const EXTENSIONS = ['ts', 'ts', 'ts', 'tsx', 'js'];
const PROGRAMS = ['npm test --', 'npx tsc --noEmit', 'git diff', 'git log --oneline', 'cat', 'ls -la', 'rg -n', 'node'];
const INDENTS = ['', '  ', '  ', '    ', '    ', '      '];

export const capitalized = (word: string) => word[0]!.toUpperCase() + word.slice(1);

/** Invents prose, code and terminal output. Sizes are in bytes, and are overshot by less than a line. */
export class Text {
  readonly #random: Random;

  constructor(random: Random) {
    this.#random = random;
  }

  noun(): string {
    return WORDS[FIRST_SUBJECT_RANK + this.#random.zipf(WORDS.length - FIRST_SUBJECT_RANK, 4)]!;
  }

  identifier(): string {
    const style = this.#random.fraction();
    if (style < 0.45) return this.noun();
    if (style < 0.75) return this.noun() + capitalized(this.noun());
    if (style < 0.82) return this.noun() + capitalized(this.noun()) + capitalized(this.noun());
    const snake = `${this.noun()}_${this.noun()}`;
    return style < 0.97 ? snake : snake.toUpperCase();
  }

  path(): string {
    return `${this.#random.pick(FOLDERS)}/${this.noun()}-${this.noun()}.${this.#random.pick(EXTENSIONS)}`;
  }

  words(count: number): string {
    let text = this.#token();
    for (let index = 1; index < count; index++) text += ` ${this.#token()}`;
    return text;
  }

  prose(bytes: number): string {
    const random = this.#random;
    let text = '';
    while (text.length < bytes) {
      const room = bytes - text.length;
      const startsParagraph = random.chance(0.25);
      if (text) text += startsParagraph ? '\n\n' : ' ';
      if (startsParagraph && room > 600 && random.chance(0.2)) {
        text += `\`\`\`ts\n${this.code(random.between(100, 500)).join('\n')}\n\`\`\`\n\n`;
      }
      if (random.chance(0.01)) text += this.#cjkSentence();
      else text += `${capitalized(this.words(Math.min(random.between(6, 20), Math.ceil(room / 6))))}.`;
    }
    return text;
  }

  code(bytes: number): string[] {
    return linesUpTo(bytes, () => this.#random.pick(INDENTS) + this.#statement());
  }

  command(bytes: number): string {
    return linesUpTo(bytes, () => `${this.#random.pick(PROGRAMS)} ${this.path()}`).join(' && ');
  }

  output(bytes: number): string {
    return `${linesUpTo(bytes, () => this.#outputLine()).join('\n')}\n`;
  }

  #token(): string {
    const random = this.#random;
    const kind = random.fraction();
    if (kind < 0.94) return WORDS[random.zipf(WORDS.length)]!;
    if (kind < 0.98) return `\`${this.identifier()}\``;
    return kind < 0.99 ? this.path() : String(random.zipf(100_000));
  }

  #cjkSentence(): string {
    return `${Array.from({ length: this.#random.between(3, 10) }, () => this.#random.pick(CJK_WORDS)).join('')}。`;
  }

  #statement(): string {
    const name = () => this.identifier();
    switch (this.#random.below(10)) {
      case 0:
        return `import { ${name()}, ${name()} } from './${this.noun()}';`;
      case 1:
        return `export function ${name()}(${name()}: string, ${name()} = ${this.#random.zipf(5000)}) {`;
      case 2:
        return `if (!${name()}.${name()}) throw new Error("${this.words(4)}");`;
      case 3:
        return `// ${this.words(8)}`;
      case 4:
        return `return { ${name()}, ${name()}: "${this.noun()}" };`;
      case 5:
      case 6:
        return '}';
      default:
        return `const ${name()} = await ${name()}.${name()}(${name()});`;
    }
  }

  #outputLine(): string {
    const random = this.#random;
    switch (random.below(12)) {
      case 0:
        return `${random.hex(random.chance(0.1) ? 40 : 7)} ${this.words(6)}`;
      case 1:
        return `    at ${this.identifier()} (${this.path()}:${random.between(1, 900)}:${random.between(1, 80)})`;
      case 2:
      case 3:
        return ` ✓ ${this.path()} > ${this.words(5)} ${random.zipf(9000)}ms`;
      case 4:
        return `{"level":"info","${this.identifier()}":${random.below(100_000)},"msg":"${this.words(5)}"}`;
      case 5:
        return `-rw-r--r--  1 dev  staff  ${random.below(60_000)} ${this.path()}`;
      case 6:
        return `[${this.noun()}] ${this.words(9)}`;
      default:
        return random.pick(INDENTS) + this.#statement();
    }
  }
}

export function linesUpTo(bytes: number, nextLine: () => string): string[] {
  const lines: string[] = [];
  let length = 0;
  do {
    const line = nextLine();
    lines.push(line);
    length += line.length + 1;
  } while (length < bytes);
  return lines;
}
