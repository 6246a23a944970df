// Puts text from history into Markdown so that no viewer, however trusting, runs or fetches anything.
import MarkdownIt, { type Env } from 'markdown-it';
import { printable } from '../../opencode/printable';
import { oneLine } from '../../shared/format';

/** Any scheme but those of the web. A relative link has none. */
const ACTIVE_LINK = /^(?!https?:|mailto:)[a-z][a-z\d+.-]*:/i;
/** An escape or a code span, which stay; or else the start of a tag, an image or the target of an active link. */
const MARKUP =
  /\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|(<(?!https?:)(?=[a-z/!?])|\](?=\(\s*<?(?!https?:|mailto:)[a-z][a-z\d+.-]*:)|(?<=!)\[)/gi;

const withoutHtml = new MarkdownIt();
const trusting = new MarkdownIt({ html: true });
trusting.validateLink = () => true;

function ticks(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), least));
}

export function fenced(text: string, language: string = ''): string {
  const content = printable(text).replace(/\n$/, '');
  const fence = ticks(content, 3);
  return `${fence}${language}\n${content}\n${fence}`;
}

export function code(text: string): string {
  const line = printable(oneLine(text, 300));
  const [tick, pad] = [ticks(line, 1), line.includes('`') ? ' ' : ''];
  return line && `${tick}${pad}${line}${pad}${tick}`;
}

/** For text that was never Markdown, such as a title. */
export function plain(text: string): string {
  return printable(oneLine(text, 500)).replace(/[\\`*_[\]<>&~|]/g, '\\$&');
}

function escapeOutsideCode(text: string): string {
  const lines = text.split('\n');
  const codeLines = new Set<number>();
  let closing = '';
  // With more text after it, a fence that was left open shows by running past the end.
  for (const { type, map, markup } of withoutHtml.parse(`${text}\n\nend`, {})) {
    if (!map || (type !== 'fence' && type !== 'code_block')) continue;
    for (let line = map[0]; line < map[1]; line++) codeLines.add(line);
    if (map[1] === lines.length + 2) closing = `\n${markup}`;
  }
  const escape = (line: string): string =>
    line.replace(MARKUP, (match, _, isActive) => (isActive ? `\\${match}` : match));
  return lines.map((line, index) => (codeLines.has(index) ? line : escape(line))).join('\n') + closing;
}

function isInert(markdown: string): boolean {
  const found: Env = {};
  const tokens = trusting.parse(markdown, found).flatMap((token) => token.children ?? token);
  // Another message could use a reference that this one defines.
  const targets = [
    ...tokens.map((token) => String(token.attrGet('href') ?? '')),
    ...Object.values(found.references ?? {}).map(({ href }) => href),
  ];
  return !tokens.some(({ type }) => /^(html_|image)/.test(type)) && !targets.some((href) => ACTIVE_LINK.test(href));
}

/**
 * Markdown from history, to stand as a block of its own. Outside code, its tags, images and active links become text.
 * What escaping cannot make inert is shown as code.
 */
export function prose(text: string, { quoted = false }: { quoted?: boolean } = {}): string {
  const place = (markdown: string): string => (quoted ? `> ${markdown.replaceAll('\n', '\n> ')}` : markdown);
  const source = printable(text).trim();
  const escaped = place(escapeOutsideCode(source));
  return isInert(escaped) ? escaped : place(fenced(source));
}
