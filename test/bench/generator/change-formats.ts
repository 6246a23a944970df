import type { Change } from './description';

const marked = (mark: string, lines: string[]) => lines.map((line) => `${mark}${line}\n`).join('');

function hunkLines({ linesAbove, removed, added, linesBelow }: Change): string {
  return marked(' ', linesAbove) + marked('-', removed) + marked('+', added) + marked(' ', linesBelow);
}

export function unifiedPatch(change: Change, name: string): string {
  const { firstLine, linesAbove, removed, added, linesBelow, isNewFile } = change;
  const context = linesAbove.length + linesBelow.length;
  const ranges = `-${isNewFile ? 0 : firstLine},${context + removed.length} +${firstLine},${context + added.length}`;
  return `Index: ${name}\n${'='.repeat(67)}\n--- ${name}\n+++ ${name}\n@@ ${ranges} @@\n${hunkLines(change)}`;
}

/** The patch, and the figures that OpenCode stores beside it. */
export function fileDiff(change: Change, name: string) {
  return { patch: unifiedPatch(change, name), additions: change.added.length, deletions: change.removed.length };
}

export function statusOf({ isNewFile }: Change): string {
  return isNewFile ? 'added' : 'modified';
}

export function editStrings({ removed, added }: Change) {
  return { oldString: removed.join('\n'), newString: added.join('\n') };
}

export function patchToolInput(changes: Change[]) {
  const sections = changes.map(
    (change) =>
      (change.isNewFile ? `*** Add File: ${change.file}\n` : `*** Update File: ${change.file}\n@@\n`) +
      hunkLines(change),
  );
  return { patchText: `*** Begin Patch\n${sections.join('')}*** End Patch` };
}

export function patchToolOutput(changes: Change[]): string {
  const lines = changes.map(({ file, isNewFile }) => `${isNewFile ? 'A' : 'M'} ${file}`);
  return `Success. Updated the following files:\n${lines.join('\n')}`;
}

export function fileContent(lines: string[]): string {
  return `${lines.join('\n')}\n`;
}

export function numbered(lines: string[]): string {
  return lines.map((line, index) => `${index + 1}: ${line}`).join('\n');
}
