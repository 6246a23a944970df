import { printable } from '../opencode/printable';

const STYLES = { bold: [1, 22], dim: [2, 22], red: [31, 39], yellow: [33, 39] };
const hasColour = process.stdout.isTTY && process.stdout.hasColors();

/** JSON leaves C1 controls and direction overrides as they are, and a terminal obeys them. */
export function jsonLine(value: unknown): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(value).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escape)}\n`;
}

export function styled(style: keyof typeof STYLES, text: string): string {
  const [on, off] = STYLES[style];
  return hasColour && text ? `\x1b[${on}m${text}\x1b[${off}m` : text;
}

/** A document goes to a file or a pipe as it is. */
export function printDocument({ content }: { content: string }): string {
  return (process.stdout.isTTY ? printable(content) : content).replace(/\n$/, '');
}
