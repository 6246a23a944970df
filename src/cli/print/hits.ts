import { printable } from '../../opencode/printable';
import type { Answer } from '../../queries/catalogue';
import type { Hit } from '../../queries/search/hits';
import { groupBy } from '../../shared/collections';
import { formatDay, oneLine } from '../../shared/format';
import { styled } from '../terminal';

function highlighted({ snippet, highlights, similarity }: Hit): string {
  if (similarity !== undefined) return `${styled('dim', '(by meaning)')} ${printable(snippet)}`;
  const cuts = [0, ...highlights.flat(), snippet.length];
  const pieces = cuts.slice(1).map((end, index) => printable(snippet.slice(cuts[index], end)));
  return pieces.map((piece, index) => (index % 2 === 1 ? styled('yellow', piece) : piece)).join('');
}

function noMatches(suggestion: string | undefined): string {
  return `No matches.${suggestion ? ` Did you mean: ${printable(suggestion)}` : ''}`;
}

function heading(title: string, id: string, time: number): string {
  return `${styled('bold', printable(oneLine(title)))}  ${styled('dim', printable(`${id}  ${formatDay(time)}`))}`;
}

function hitLine({ tool, kind }: Pick<Hit, 'tool' | 'kind'>, snippet: string): string {
  return `  ${styled('dim', printable(oneLine(tool ?? kind)).padEnd(9))} ${snippet}`;
}

export function printHits({ hits, suggestion }: { hits: Hit[]; suggestion?: string }): string {
  if (hits.length === 0) return noMatches(suggestion);
  return [...groupBy(hits, ({ sessionId }) => sessionId).values()]
    .map((own) => {
      const { title, sessionId, time } = own[0] as Hit;
      return [heading(title, sessionId, time), ...own.map((hit) => hitLine(hit, highlighted(hit)))].join('\n');
    })
    .join('\n\n');
}

export function printRankedSessions({ sessions, suggestion }: Answer<'agent-search'>): string {
  if (sessions.length === 0) return noMatches(suggestion);
  return sessions
    .map(({ title, id, updatedAt, hits }) =>
      [heading(title, id, updatedAt), ...hits.map((hit) => hitLine(hit, printable(hit.snippet)))].join('\n'),
    )
    .join('\n\n');
}
