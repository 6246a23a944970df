// Which lines of a hunk are new. OpenCode's own diff cannot say, since it counts a re-indented line as added.
import { diffArrays } from 'diff';

/** Shorter lines, such as a closing brace, are told apart only by their indentation. */
const TELLING_CHARACTERS = 6;

/** A diff takes time by the square of the lines that differ. */
const MAX_EDIT_LENGTH = 2000;

export interface LineChange {
  kind: 'kept' | 'added' | 'removed';
  text: string;
}

/** Spacing and line endings say nothing about who wrote a line. */
export function squeeze(line: string): string {
  return line.replace(/\s+/g, '');
}

/** What makes two lines the same, in order of trust. A line with no key is left for a later round. */
const ROUNDS: ((line: string) => string | undefined)[] = [
  (line) => (squeeze(line).length >= TELLING_CHARACTERS ? squeeze(line) : undefined),
  (line) => line.trimEnd() || undefined,
  squeeze,
];

/** Each round pairs the lines that it can, and leaves the stretches between them to the next. */
export function changesBetween(before: string[], after: string[], [keyOf, ...later] = ROUNDS): LineChange[] {
  if (!keyOf || before.length === 0 || after.length === 0) {
    return [
      ...before.map((text): LineChange => ({ kind: 'removed', text })),
      ...after.map((text): LineChange => ({ kind: 'added', text })),
    ];
  }
  const pairs = pairsOf(before.map(keyOf), after.map(keyOf));
  // Past the cap no line is known to be new.
  if (!pairs) return after.map((text) => ({ kind: 'kept', text }));
  const changes: LineChange[][] = [];
  let [oldFrom, newFrom] = [0, 0];
  for (const [oldAt, newAt] of pairs) {
    changes.push(changesBetween(before.slice(oldFrom, oldAt), after.slice(newFrom, newAt), later));
    changes.push([{ kind: 'kept', text: after[newAt] as string }]);
    [oldFrom, newFrom] = [oldAt + 1, newAt + 1];
  }
  return [...changes, changesBetween(before.slice(oldFrom), after.slice(newFrom), later)].flat();
}

/** The positions of equal keys, in order. Keys on one side only are left out, since they make a diff quadratic. */
function pairsOf(before: (string | undefined)[], after: (string | undefined)[]): [number, number][] | undefined {
  const shared = (own: typeof before, other: Set<string | undefined>): number[] =>
    [...own.keys()].filter((at) => own[at] !== undefined && other.has(own[at]));
  const [old, changed] = [shared(before, new Set(after)), shared(after, new Set(before))];
  const stretches = diffArrays(
    old.map((at) => before[at]),
    changed.map((at) => after[at]),
    { maxEditLength: MAX_EDIT_LENGTH },
  );
  if (!stretches) return undefined;
  const pairs: [number, number][] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of stretches) {
    for (let step = 0; step < count && !added && !removed; step++)
      pairs.push([old[oldAt + step] as number, changed[newAt + step] as number]);
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return pairs;
}
