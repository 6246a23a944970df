import { withoutEscapes } from './content';

/** History must not move the cursor, set the title or reorder a line. */
export function printable(text: string): string {
  return withoutEscapes(text)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}
