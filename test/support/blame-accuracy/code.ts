import type { Random } from '../../bench/generator/random';
import { Text } from '../../bench/generator/text';

/** Lines that every author writes again and again, which is what makes blame hard. */
const IDIOMS = [
  'return result;',
  'return undefined;',
  'continue;',
  'count += 1;',
  'const result = [];',
  'await connection.close();',
  'if (!options.enabled) return;',
  'expect(response.status).toBe(200);',
];
const OPENERS = ['if (error) {', 'for (const item of items) {', 'if (!result) {'];

/** Invents source code in which about two lines in five are not unique. */
export class Code {
  readonly #random: Random;
  readonly #text: Text;

  constructor(random: Random) {
    this.#random = random;
    this.#text = new Text(random);
  }

  name(): string {
    return this.#text.identifier();
  }

  functions(count: number): string[] {
    return Array.from({ length: count }).flatMap(() => [
      `export function ${this.name()}(${this.name()}) {`,
      ...indented(this.statements(this.#random.between(2, 7))),
      '}',
      '',
    ]);
  }

  statements(count: number): string[] {
    const random = this.#random;
    return Array.from({ length: count }).flatMap(() => {
      if (random.chance(0.2)) return [random.pick(IDIOMS)];
      if (random.chance(0.8)) return [`const ${this.name()} = ${this.name()}(${this.name()});`];
      const opener = random.chance(0.4) ? random.pick(OPENERS) : `if (${this.name()}.${this.name()}) {`;
      return [opener, ...indented(this.statements(random.between(1, 3))), '}'];
    });
  }
}

export function indented(lines: string[], indent = '  '): string[] {
  return lines.map((line) => line && indent + line);
}
