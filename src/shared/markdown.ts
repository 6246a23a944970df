import MarkdownIt from 'markdown-it';

const SAFE_LINK = /^(?:https?:|mailto:)/i;

/** Renders untrusted Markdown: no raw HTML, no images, and only links to the web. */
export function createMarkdown(
  highlight?: (code: string, language: string) => string,
): InstanceType<typeof MarkdownIt> {
  const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true, highlight }).disable('image');
  markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false }); // or every file named like a domain becomes a link
  markdown.validateLink = (url) => SAFE_LINK.test(url.trim());
  // Aligned cells come with an inline style, which a strict content security policy blocks.
  markdown.core.ruler.push('align_by_class', ({ tokens }) => {
    for (const token of tokens) {
      const style = token.attrGet('style');
      if (style) token.attrs = [['class', `align-${String(style).replace('text-align:', '')}`]];
    }
  });
  return markdown;
}
