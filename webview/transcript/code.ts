import hljs from 'highlight.js/lib/common';
import { html, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { unsafeHTML } from 'lit/directives/unsafe-html.js';
import { createMarkdown } from '../../src/shared/markdown';

/** Longer text would hold up scrolling, and shows plain. */
const MAX_HIGHLIGHTED = 30_000;
const MAX_MARKDOWN = 300_000;
const COPY_BUTTON = '<button class="copy codicon codicon-copy" aria-label="Copy Code" title="Copy Code"></button>';

/** Escaped HTML, or nothing where the text is to stay plain. */
function highlight(code: string, language: string): string {
  const isKnown = code.length <= MAX_HIGHLIGHTED && hljs.getLanguage(language);
  return isKnown ? hljs.highlight(code, { language, ignoreIllegals: true }).value : '';
}

const renderer = createMarkdown(highlight);
for (const rule of ['fence', 'code_block']) {
  const render = renderer.renderer.rules[rule];
  renderer.renderer.rules[rule] = (...given) =>
    `<div class="code">${String(render?.(...given)).replace('<pre', '<pre tabindex="0"')}${COPY_BUTTON}</div>`;
}
// A message's headings are no part of the page's own outline.
renderer.renderer.rules.heading_open = (tokens, index) => `<p class="heading ${tokens[index]?.tag}">`;
renderer.renderer.rules.heading_close = () => '</p>';
renderer.renderer.rules.paragraph_open = (tokens, index) => (tokens[index]?.hidden ? '' : '<p dir="auto">');

export function markdown(text: string): unknown {
  if (text.length > MAX_MARKDOWN) return codeBlock(text);
  return html`<div class="markdown">${guard([text], () => unsafeHTML(renderer.render(text)))}</div>`;
}

/** The words of some Markdown, without its marks. */
export function withoutMarkup(text: string): string {
  const words = ({ type, content }: { type: string; content: string }): string =>
    type.endsWith('break') ? ' ' : content;
  return renderer
    .parse(text, {})
    .map(({ children, content }) => children?.map(words).join('') ?? content)
    .join(' ');
}

export function highlighted(code: string, language: string): unknown {
  return guard([code, language], () => {
    const marked = highlight(code, language);
    return marked ? unsafeHTML(marked) : code;
  });
}

export function block(content: unknown): TemplateResult {
  return html`<div class="code">
    <pre tabindex="0"><code>${content}</code></pre>
    ${unsafeHTML(COPY_BUTTON)}
  </div>`;
}

export function codeBlock(code: string, language: string = ''): TemplateResult {
  return block(highlighted(code, language));
}

export function languageOf(path: string | undefined): string {
  return /\.(\w+)$/.exec(path ?? '')?.[1] ?? '';
}
