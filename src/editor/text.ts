// History is untrusted, and the editor finds icons and links in most strings that it is given.
import { oneLine } from '../shared/format';

/** For labels and notifications. A zero-width space breaks `$(icon)` and `[link](command:…)`. */
export function asLabel(text: string, length: number = 200): string {
  return oneLine(text, length).replace(/([$\]])\(/g, '$1\u200b(');
}

/** For hovers. `MarkdownString.appendText` would also stop lines from wrapping. */
export function asMarkdown(text: string, length: number = 300): string {
  return oneLine(text, length).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

export function commandLink(title: string, command: string, argument: object): string {
  // The editor decodes the query twice.
  const json = JSON.stringify([argument]).replaceAll('%', '\\u0025');
  const query = encodeURIComponent(json).replace(/\(/g, '%28').replace(/\)/g, '%29');
  return `[${title}](command:sessionLens.${command}?${query})`;
}
