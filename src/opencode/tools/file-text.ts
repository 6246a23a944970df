// What a tool call shows of a file's text.
import { applyPatch, parsePatch } from 'diff';
import { linesOf } from '../../shared/diff-lines';
import { resolvePath } from '../../shared/paths';
import { fields, list, text } from '../json-values';
import type { Edit, ToolPart } from '../model';
import { parsePatchText } from './patch-text';

/** Consecutive lines of a file on both sides of a change. */
export interface Hunk {
  before: string[];
  after: string[];
  /** Where it began in the changed file, from 0, if that was recorded. */
  line?: number;
  /** Its first and last lines may be only the ends of longer ones. */
  isFragment?: boolean;
}

export interface Replacement {
  oldText: string;
  newText: string;
  everywhere: boolean;
}

const NUMBERED_LINE = /^(?:<content>)?(\d+)(?::|\|) ?(.*)$/s;
const SHOWS_PART_ONLY =
  /\(line truncated|\[Output truncated|File has more lines|\(Showing lines|Output capped|Output truncated at/;

function hunkOf(lines: string[], line?: number): Hunk {
  const side = (omitted: string): string[] =>
    lines.filter((own) => !own.startsWith(omitted) && !own.startsWith('\\')).map((own) => own.slice(1));
  return { before: side('+'), after: side('-'), line };
}

function recordedHunks(patch: string | undefined): Hunk[] {
  try {
    return parsePatch(patch ?? '').flatMap(({ hunks }) =>
      hunks.map(({ lines, newStart }) => hunkOf(lines, newStart - 1)),
    );
  } catch {
    return []; // the call's input still says what changed
  }
}

/** The text after an edit of which only the stored diff is known. Undefined unless that fits exactly. */
export function patchedText(before: string | undefined, { action, patch }: Edit): string | undefined {
  const start = action === 'add' ? '' : before;
  if (start === undefined || !patch || recordedHunks(patch).length === 0) return undefined;
  try {
    const after = applyPatch(start, patch);
    return after === false ? undefined : after;
  } catch {
    return undefined; // it covers several files
  }
}

export function replacementsOf({ input }: ToolPart): Replacement[] {
  return (Array.isArray(input.edits) ? list(input.edits).map(fields) : [input]).flatMap(
    ({ oldString, newString, replaceAll }) =>
      typeof oldString === 'string' && typeof newString === 'string'
        ? { oldText: oldString, newText: newString, everywhere: replaceAll === true }
        : [],
  );
}

/** The hunks as the model wrote them, which keep their indentation. Undefined unless the call was a patch. */
export function requestedHunks({ input }: ToolPart, edit: Edit, directory: string): Hunk[] | undefined {
  const section = parsePatchText(text(input.patchText) ?? '').find(
    ({ path, movedTo }) => resolvePath(directory, movedTo ?? path) === edit.path,
  );
  if (!section) return undefined;
  const groups: string[][] = [[]];
  for (const line of section.lines) {
    if (line.startsWith('@@')) groups.push([]);
    else groups.at(-1)?.push(line);
  }
  return groups.filter(({ length }) => length > 0).map((lines) => hunkOf(lines));
}

/** The whole text that a call left in a file, where the call itself holds it. */
export function writtenText(call: ToolPart, edit: Edit, directory: string): string | undefined {
  if (edit.action === 'delete') return '';
  const added = edit.action === 'add' ? requestedHunks(call, edit, directory)?.[0]?.after : undefined;
  return edit.after ?? text(call.input.content) ?? added?.map((line) => `${line}\n`).join('');
}

/** The best record of what an edit changed. Indentation may be missing. */
export function hunksOf(call: ToolPart, edit: Edit, directory: string): Hunk[] {
  const recorded = recordedHunks(edit.patch);
  if (recorded.length > 0) return recorded;
  const content = text(call.input.content);
  if (content !== undefined) return [{ before: [], after: linesOf(content), line: 0 }];
  return (
    requestedHunks(call, edit, directory) ??
    replacementsOf(call).map(({ oldText, newText }) => ({
      before: linesOf(oldText),
      after: linesOf(newText),
      isFragment: true,
    }))
  );
}

/** The lines that a read call showed. Every release numbers them, each in its own way. */
export function linesRead({ output, input, truncated }: ToolPart): { lines: string[]; line: number; isWhole: boolean } {
  const lines: string[] = [];
  let first = 1;
  for (const row of output.split('\n')) {
    const [, number, content = ''] = NUMBERED_LINE.exec(row) ?? [];
    if (number && lines.length === 0) first = Number(number);
    if (Number(number) === first + lines.length) lines.push(content);
    else if (lines.length > 0) break;
  }
  const isEmpty = output.includes('(End of file - total 0 lines)');
  const reachesEnd = output.includes('(End of file') || input.limit === undefined;
  return {
    lines,
    line: first - 1,
    isWhole: (lines.length > 0 || isEmpty) && first === 1 && reachesEnd && !truncated && !SHOWS_PART_ONLY.test(output),
  };
}
