import Anser from 'anser';
import { html } from 'lit';

const CLASSES = /^(?:ansi-(?:bright-)?[a-z]+|bold|dim|italic|underline)$/;
/** Titles and hyperlinks, which the library leaves in the text. */
// eslint-disable-next-line no-control-regex
const OPERATING_SYSTEM_COMMAND = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;

/** Terminal output in the theme's sixteen colours. */
export function ansi(output: string): unknown {
  if (!output.includes('\x1b')) return output;
  return Anser.ansiToJson(output.replace(OPERATING_SYSTEM_COMMAND, ''), { use_classes: true, remove_empty: true }).map(
    ({ content, fg, decorations }) =>
      html`<span class=${[fg, ...decorations].filter((name) => name && CLASSES.test(name)).join(' ')}
        >${content}</span
      >`,
  );
}
