import type { Editor } from './editor';

/** The highlighted match of the visible transcript, and whether nothing covers it. */
export function currentMatch(editor: Editor) {
  return editor
    .webview()
    .locator('html')
    .evaluate(() => {
      const [range] = (CSS.highlights.get('current-match') ?? []) as Iterable<Range>;
      if (!range) return undefined;
      const { x, y, height } = range.getBoundingClientRect();
      const onTop = document.elementFromPoint(x + 1, y + height / 2);
      return { text: range.toString(), isInSight: onTop?.contains(range.startContainer) ?? false };
    });
}

/** The text of the first message that is wholly below the top of the transcript. */
export function topMessage(editor: Editor) {
  return editor
    .webview()
    .locator('main')
    .evaluate((main) => {
      const { top } = main.getBoundingClientRect();
      return [...main.querySelectorAll<HTMLElement>('.message')].find((own) => own.getBoundingClientRect().top >= top)
        ?.innerText;
    });
}
