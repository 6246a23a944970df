import { diffArrays } from 'diff';

export interface DiffLine {
  kind: 'added' | 'removed' | 'kept' | 'gap';
  text: string;
}

const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', '@': 'gap' };
/** Past this many changes, comparing is slow and the result is no easier to read. */
const MAX_EDIT_LENGTH = 2000;

export function linesOf(content: string): string[] {
  return content === '' ? [] : content.replace(/\r?\n$/, '').split(/\r?\n/);
}

/** For display, so it also takes a diff that would not apply. */
export function linesOfPatch(patch: string): DiffLine[] {
  const lines = linesOf(patch);
  const start = lines.findIndex((line) => line.startsWith('@@'));
  return (start < 0 ? [] : lines.slice(start))
    .filter((line) => !line.startsWith('\\'))
    .map((line) => ({ kind: KINDS[line.charAt(0)] ?? 'kept', text: line.startsWith('@') ? line : line.slice(1) }));
}

export function linesBetween(before: string, after: string): DiffLine[] {
  const [old, changed] = [linesOf(before), linesOf(after)];
  const changes = diffArrays(old, changed, { maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { added: false, removed: true, value: old },
    { added: true, removed: false, value: changed },
  ];
  return changes.flatMap(({ added, removed, value }) =>
    value.map((text): DiffLine => ({ kind: added ? 'added' : removed ? 'removed' : 'kept', text })),
  );
}
