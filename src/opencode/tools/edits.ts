import { resolvePath } from '../../shared/paths';
import { type Fields, fields, list, number, text } from '../json-values';
import type { Edit, ToolPart } from '../model';
import { parsePatchText } from './patch-text';

function countLines(content: string | undefined): number {
  return content ? content.replace(/\n$/, '').split('\n').length : 0;
}

/** The diff that OpenCode stored beside a call, under either generation's names. */
function recordedDiff(recorded: Fields, added: number, removed: number): Omit<Edit, 'path' | 'action'> {
  return {
    patch: text(recorded.patch) ?? text(recorded.diff),
    added: number(recorded.additions) ?? added,
    removed: number(recorded.deletions) ?? removed,
    before: text(recorded.before),
    after: text(recorded.after),
  };
}

function patchEdits(patchText: string, metadata: Fields, directory: string): Edit[] {
  const recorded = new Map<string, Fields>();
  for (const file of list(metadata.files).map(fields)) {
    const path = text(file.movePath) ?? text(file.filePath) ?? text(file.file);
    if (path) recorded.set(resolvePath(directory, path), file);
  }
  // The input decides, because 2.x records a move as a change to the new name.
  return parsePatchText(patchText).map(({ action, path, movedTo, lines }) => {
    const target = resolvePath(directory, movedTo ?? path);
    const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
    return {
      path: target,
      ...(movedTo ? { action: 'move', movedFrom: resolvePath(directory, path) } : { action }),
      ...recordedDiff(recorded.get(target) ?? {}, count('+'), count('-')),
    };
  });
}

/** What a completed edit, write or patch call did. */
export function editsOf({ input, output, path }: ToolPart, metadata: Fields, directory: string): Edit[] {
  const patchText = text(input.patchText);
  if (patchText !== undefined) return patchEdits(patchText, metadata, directory);
  if (!path) return [];
  const content = text(input.content);
  if (content !== undefined) {
    const isNew = metadata.exists === false || output.startsWith('Created file');
    return [{ path, action: isNew ? 'add' : 'write', added: countLines(content), removed: 0 }];
  }
  const recorded = { diff: metadata.diff, ...fields(metadata.filediff ?? list(metadata.files)[0]) };
  const diff = recordedDiff(recorded, countLines(text(input.newString)), countLines(text(input.oldString)));
  return [{ path, action: 'update', ...diff }];
}

/** What a Code Mode script changed, in order. One file can come several times, and a large change has no patch. */
export function scriptEdits(metadata: Fields, directory: string): Edit[] {
  return list(metadata.files)
    .map(fields)
    .flatMap((recorded): Edit[] => {
      const file = text(recorded.file);
      const action = recorded.status === 'added' ? 'add' : recorded.status === 'deleted' ? 'delete' : 'update';
      return file ? [{ path: resolvePath(directory, file), action, ...recordedDiff(recorded, 0, 0) }] : [];
    });
}
