import { createTwoFilesPatch, diffLines, structuredPatch } from 'diff';
import type { Action } from '../bench/generator/description';
import type { Layout } from './scripted-history';

/** A file's text on both sides of a patch; a missing side adds or deletes it. */
export interface FileChange {
  path: string;
  movedTo?: string;
  before?: string;
  after?: string;
}

const call = (tool: string, input: object, output: string, metadata: object = {}): Action => ({
  kind: 'same-in-both-layouts',
  tool,
  input,
  output,
  metadata,
});

const withoutReturns = (text: string) => text.replaceAll('\r\n', '\n');
const linesOf = (text: string) => withoutReturns(text).replace(/\n$/, '').split('\n');

/** 1.x keeps its diffs for display, without the indentation that all their lines share. */
function withoutSharedIndentation(patch: string): string {
  const isContent = (line: string) => /^[ +-]/.test(line) && !/^(---|\+\+\+)/.test(line);
  const lines = patch.split('\n');
  const indents = lines.filter(isContent).map((line) => line.slice(1).search(/\S/));
  const shared = Math.min(...indents.filter((indent) => indent >= 0));
  return lines.map((line) => (isContent(line) ? line[0] + line.slice(1 + shared) : line)).join('\n');
}

function patchSection({ path, movedTo, before, after }: FileChange): string[] {
  if (after === undefined) return [`*** Delete File: ${path}`];
  if (before === undefined) return [`*** Add File: ${path}`, ...linesOf(after).map((line) => `+${line}`)];
  const { hunks } = structuredPatch('', '', withoutReturns(before), withoutReturns(after), '', '', { context: 3 });
  return [
    `*** Update File: ${path}`,
    ...(movedTo ? [`*** Move to: ${movedTo}`] : []),
    ...hunks.flatMap(({ lines }) => ['@@', ...lines]),
  ];
}

/** Completed calls of the file tools, with what each generation of OpenCode stores beside them. */
export function fileCalls(layout: Layout) {
  const isV1 = layout === '1.x';
  const named = (path: string) => (isV1 ? { filePath: path } : { path });

  function diffOf(file: string, before = '', after = '') {
    const count = (side: 'added' | 'removed') =>
      diffLines(before, after).reduce((sum, change) => sum + (change[side] ? change.count : 0), 0);
    const patch = createTwoFilesPatch(file, file, before, after);
    return {
      file,
      patch: isV1 ? withoutSharedIndentation(withoutReturns(patch)) : patch,
      additions: count('added'),
      deletions: count('removed'),
    };
  }

  return {
    read(path: string, text: string) {
      const lines = linesOf(text);
      const numbered = lines.map((line, index) => `${index + 1}: ${line}`).join('\n');
      const output = isV1
        ? `<path>${path}</path>\n<type>file</type>\n<content>\n${numbered}\n\n(End of file - total ${lines.length} lines)\n</content>`
        : `Read file ${path}, lines 1-${lines.length}\n${numbered}`;
      return call('read', named(path), output);
    },

    write(path: string, content: string, exists = false) {
      const output = isV1 ? 'Wrote file successfully.' : `${exists ? 'Wrote' : 'Created'} file successfully: ${path}`;
      return call('write', { ...named(path), content }, output, isV1 ? { filepath: path, exists } : {});
    },

    edit(path: string, before: string, oldString: string, newString: string, replaceAll = false) {
      const inFile = (text: string) => (before.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
      const diff = diffOf(path, before, before.split(inFile(oldString)).join(inFile(newString)));
      const metadata = isV1 ? { diff: diff.patch, filediff: diff } : { files: [diff] };
      return call('edit', { ...named(path), oldString, newString, replaceAll }, 'Edit applied.', metadata);
    },

    patch(...changes: FileChange[]) {
      const patchText = ['*** Begin Patch', ...changes.flatMap(patchSection), '*** End Patch'].join('\n');
      const files = changes.map(({ path, movedTo, before, after }) => ({
        ...diffOf(movedTo ?? path, before, after),
        ...(isV1 && { file: undefined, filePath: path, movePath: movedTo }),
      }));
      return call(isV1 ? 'apply_patch' : 'patch', { patchText }, 'Success.', { files });
    },
  };
}
