import { oneLine } from '../../shared/format';
import { createMarkdown } from '../../shared/markdown';
import { escapeHtml as escape, inertPage } from './inert-page';
import { type ExportedSession, toMarkdown } from './markdown';

const IMAGE_DATA = /^data:image\/[\w.+-]+;base64,[\w+/=-]*$/;

const STYLE = `
:root { color-scheme: light dark; }
body { font: 15px/1.55 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6em; margin-top: 2em; }
h2 { font-size: 1em; margin-top: 1.8em; padding-top: 0.6em; border-top: 1px solid #8885; }
code { font: 0.88em ui-monospace, monospace; }
pre { background: #8882; padding: 0.7em 0.9em; border-radius: 6px; max-height: 28em; overflow: auto; }
blockquote { margin-left: 0; padding-left: 1em; border-left: 3px solid #8886; opacity: 0.85; }
table { border-collapse: collapse; }
td, th { border: 1px solid #8885; padding: 0.25em 0.6em; }
img { max-width: 100%; }
ins { background: #2ea04333; text-decoration: none; }
del { background: #f8514933; text-decoration: none; }
.align-center { text-align: center; }
.align-right { text-align: right; }`;

export function toHtml(sessions: ExportedSession[]): string {
  const markdown = createMarkdown((code, language) =>
    language === 'diff'
      ? escape(code)
          .replace(/^\+(?!\+\+).*/gm, '<ins>$&</ins>')
          .replace(/^-(?!--).*/gm, '<del>$&</del>')
      : '',
  );
  const images = sessions
    .flatMap(({ messages }) => messages.flatMap(({ parts }) => parts))
    .flatMap((part) => (part.type === 'file' && IMAGE_DATA.test(part.dataUrl ?? '') ? [part] : []))
    .map(
      ({ name, dataUrl = '' }) =>
        `<figure><img src="${escape(dataUrl)}" alt=""><figcaption>${escape(oneLine(name))}</figcaption></figure>`,
    );
  const attached = images.length > 0 ? `<h1>Attached images</h1>\n${images.join('\n')}\n` : '';
  return inertPage(oneLine(sessions[0]?.session.title ?? ''), STYLE, markdown.render(toMarkdown(sessions)) + attached);
}
