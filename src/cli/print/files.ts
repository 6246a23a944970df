import { printable } from '../../opencode/printable';
import type { Answer } from '../../queries/catalogue';
import { formatCount, formatDateTime, formatDay, oneLine } from '../../shared/format';
import { formatLineChanges } from '../../shared/labels';
import { styled } from '../terminal';
import { listing } from './table';

export function printFileHistory(answer: Answer<'file-history'>): string {
  const rows = (['edited', 'changed', 'read'] as const).flatMap((kind) =>
    answer[kind].map((session) => ({ kind, ...session })),
  );
  return listing(rows, rows.length, 'No session touched it.', {
    Kind: ({ kind }) => kind,
    Last: ({ lastAt }) => formatDateTime(lastAt),
    Lines: formatLineChanges,
    Session: ({ id }) => id,
    Title: ({ title }) => oneLine(title, 60),
    Note: ({ undone, otherCheckout }) =>
      [undone && 'undone', otherCheckout && 'another checkout'].filter(Boolean).join(', '),
  });
}

export function printBlame({ lines, edits }: Answer<'blame'>): string {
  const labels = edits.map(({ sessionId, time }) => printable(`${sessionId} ${formatDay(time)}`));
  const width = Math.max(0, ...labels.map(({ length }) => length));
  const body = lines.map(({ line, edit, text }) => {
    const margin = `${(labels[edit ?? -1] ?? '').padEnd(width)} ${String(line).padStart(String(lines.length).length)}`;
    return `${styled('dim', margin)}  ${printable(text)}`;
  });
  const legend = [...new Map(edits.map(({ sessionId, title }) => [sessionId, title]))].map(([id, title]) =>
    printable(`${id}  ${oneLine(title)}`),
  );
  return [...body, '', ...(legend.length > 0 ? legend : ['No recorded edit wrote any of these lines.'])].join('\n');
}

export function printFileTotals({ files, total }: Answer<'file-impact'>): string {
  return listing(files, total, 'No files were touched.', {
    Last: ({ lastAt }) => formatDateTime(lastAt),
    '>Sessions': ({ sessions }) => formatCount(sessions),
    '>Reads': ({ reads }) => formatCount(reads),
    '>Edits': ({ edits }) => formatCount(edits),
    Lines: formatLineChanges,
    Project: ({ project }) => project,
    File: ({ relativePath, path }) => relativePath ?? path,
  });
}
