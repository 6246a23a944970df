// Marks matches without touching the DOM, which Lit owns.
import { findPattern, type Pattern } from '../../src/shared/matching';
import { densestRange } from '../../src/shared/snippets';

const BLOCKS = 'p, li, td, th, pre, .part, figcaption';

/** The matches in what an element shows, and the one to land on. */
export function findIn(element: Element, pattern: Pattern): { ranges: Range[]; best?: Range } {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes: { node: Node; start: number }[] = [];
  let [text, block] = ['', undefined as Element | null | undefined];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement?.closest('.fold-heading')) continue;
    if (block !== (block = node.parentElement?.closest(BLOCKS))) text += '\n';
    nodes.push({ node, start: text.length });
    text += node.nodeValue ?? '';
  }
  const point = (offset: number, isEnd: boolean): [Node, number] => {
    const { node, start } = nodes.findLast((own) => own.start + Number(isEnd) <= offset) ?? {
      node: element,
      start: offset,
    };
    return [node, Math.max(0, Math.min(offset - start, node.nodeValue?.length ?? 0))];
  };
  const found = findPattern(text, pattern).slice(0, 500);
  const ranges = found.map(([start, end]) => {
    const range = new Range();
    range.setStart(...point(start, false));
    range.setEnd(...point(end, true));
    return range;
  });
  const densest = densestRange(text, found);
  return { ranges, best: densest && ranges[found.indexOf(densest)] };
}

export function showMatches(ranges: Range[], current?: Range): void {
  CSS.highlights.set('match', new Highlight(...ranges.filter((range) => range !== current)));
  CSS.highlights.set('current-match', new Highlight(...(current ? [current] : [])));
}
