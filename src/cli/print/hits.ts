import type { Hit } from '../../queries/search/hits';
import { groupBy } from '../../shared/collections';
import { formatDay, oneLine } from '../../shared/format';
import { printable, styled } from '../terminal';

function highlighted({ snippet, highlights }: Hit): string {
  const cuts = [0, ...highlights.flat(), snippet.length];
  const pieces = cuts.slice(1).map((end, index) => printable(snippet.slice(cuts[index], end)));
  return pieces.map((piece, index) => (index % 2 === 1 ? styled('yellow', piece) : piece)).join('');
}

export function printHits({ hits, suggestion }: { hits: Hit[]; suggestion?: string }): string {
  if (hits.length === 0) return `No matches.${suggestion ? ` Did you mean: ${printable(suggestion)}` : ''}`;
  return [...groupBy(hits, ({ sessionId }) => sessionId).values()]
    .map((own) => {
      const { title, sessionId, time } = own[0] as Hit;
      const heading = `${styled('bold', printable(oneLine(title)))}  ${styled('dim', printable(`${sessionId}  ${formatDay(time)}`))}`;
      return [
        heading,
        ...own.map(
          (hit) => `  ${styled('dim', printable(oneLine(hit.tool ?? hit.kind)).padEnd(9))} ${highlighted(hit)}`,
        ),
      ].join('\n');
    })
    .join('\n\n');
}
