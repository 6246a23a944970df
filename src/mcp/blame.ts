// Blame reads a file from disk, and an agent may not be allowed to. So none of its text goes into the answer.
import type { Fields } from '../opencode/json-values';
import type { Answer } from '../queries/catalogue';
import type { RunOptions } from '../queries/context';
import type { Lens } from '../queries/lens';
import { distinct } from '../shared/collections';

type Blame = Answer<'blame'>;

/** A file that no session edited is not even opened. */
export async function blameWithoutText(lens: Lens, path: string, options: RunOptions): Promise<Fields> {
  const { edited, warnings } = await lens.ask('file-lens', { path }, options);
  if (edited === 0) return { lines: [], edits: [], warnings: [...warnings, `No session edited ${path}.`] };
  const answer = await lens.ask('blame', { path }, options);
  return { ...answer, lines: answer.lines.map(({ line, sessionId, edit }) => ({ line, sessionId, edit })) };
}

/** Keeps the edits that a page's lines point to. */
export function withOwnEdits(page: Fields): Fields {
  const { lines, edits } = page as Blame;
  const kept = distinct(lines.map(({ edit }) => edit));
  return {
    ...page,
    lines: lines.map((line) => ({ ...line, edit: line.edit === undefined ? undefined : kept.indexOf(line.edit) })),
    edits: kept.map((index) => edits[index]),
  };
}
