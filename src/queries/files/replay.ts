// Rebuilds a file's whole text around a session's edits, from snapshots, reads and the edits themselves.
import type { Edit, Message, Session, ToolPart } from '../../opencode/model';
import { readSnapshot } from '../../opencode/side-files';
import {
  hunksOf,
  linesRead,
  patchedText,
  replacementsOf,
  requestedHunks,
  writtenText,
} from '../../opencode/tools/file-text';
import { isScript } from '../../opencode/tools/tool-call';
import { linesOf } from '../../shared/diff-lines';
import { pathKey } from '../../shared/paths';
import { squeeze } from './line-changes';

export interface RecordedEdit {
  message: Message;
  part: number;
  call: ToolPart;
  edit: Edit;
}

/** Undefined on a side whose whole text cannot be had. */
export interface Versions {
  before: string | undefined;
  after: string | undefined;
}

export function editsIn(message: Message): RecordedEdit[] {
  return message.parts.flatMap((call, part) =>
    call.type === 'tool' ? (call.edits ?? []).map((edit) => ({ message, part, call, edit })) : [],
  );
}

/** Whether the lines around each change are where OpenCode's stored diff shows them. */
function agreesWithStoredDiff(after: string, { call, edit, message }: RecordedEdit): boolean {
  const lines = linesOf(after);
  return hunksOf(call, edit, message.directory).every(
    ({ after: stored, line }) =>
      line === undefined || stored.every((own, index) => squeeze(own) === squeeze(lines[line + index] ?? '')),
  );
}

/** Undefined unless every replacement fits exactly and the stored diff agrees, which shows that the text was up to date. */
function applyEdit(text: string | undefined, recorded: RecordedEdit): string | undefined {
  const { call, edit, message } = recorded;
  const written = writtenText(call, edit, message.directory);
  if (written === undefined && isScript(call)) return patchedText(text, edit);
  if (written !== undefined || text === undefined) return written;
  const asText = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');
  const replacements =
    requestedHunks(call, edit, message.directory)?.map(({ before, after }) => ({
      oldText: asText(before),
      newText: asText(after),
      everywhere: false,
    })) ?? replacementsOf(call);
  const withEndings = (piece: string): string => (text.includes('\r\n') ? piece.replace(/\r?\n/g, '\r\n') : piece);
  let result = text;
  for (const { oldText, newText, everywhere } of replacements) {
    const pieces = oldText ? result.split(withEndings(oldText)) : [];
    if (pieces.length < 2 || (pieces.length > 2 && !everywhere)) return undefined;
    result = pieces.join(withEndings(newText));
  }
  return agreesWithStoredDiff(result, recorded) ? result : undefined;
}

/** The text that `target` started from, by following its file, under any name, through these messages' calls. */
function replay(atStart: string | undefined, messages: Message[], target: RecordedEdit): string | undefined {
  const sourceOf = ({ path, movedFrom = path }: Edit): string => pathKey(movedFrom);
  const wanted = new Set([sourceOf(target.edit)]);
  for (const { edit } of messages.flatMap(editsIn).reverse())
    if (wanted.has(pathKey(edit.path))) wanted.add(sourceOf(edit));

  const texts = new Map([[sourceOf(target.edit), atStart]]);
  for (const message of messages) {
    const edits = editsIn(message).filter(({ edit }) => wanted.has(pathKey(edit.path)));
    for (const [part, call] of message.parts.entries()) {
      if (call.type !== 'tool' || (call.status !== 'completed' && !call.edits)) continue;
      const isTarget = message === target.message && part === target.part;
      const done = isTarget ? call.edits?.slice(0, call.edits.indexOf(target.edit)) : call.edits;
      const named = pathKey(call.path ?? '');
      const read = call.kind === 'read' && wanted.has(named) && atStart === undefined ? linesRead(call) : undefined;
      if (read?.isWhole) texts.set(named, read.lines.length > 0 ? read.lines.join('\n').replace(/\n?$/, '\n') : '');
      for (const own of edits.filter(({ edit }) => done?.includes(edit)))
        texts.set(pathKey(own.edit.path), applyEdit(texts.get(sourceOf(own.edit)), own));
      if (isTarget) return texts.get(sourceOf(target.edit));
    }
    for (const path of message.changedFiles?.map(pathKey) ?? [])
      if (!edits.some(({ edit }) => pathKey(edit.path) === path)) texts.delete(path);
    if (message.undone && !target.message.undone) texts.clear();
  }
  return undefined;
}

export async function versionsOf(session: Session, messages: Message[], target: RecordedEdit): Promise<Versions> {
  const { message, edit } = target;
  const source = edit.movedFrom ?? edit.path;
  const snapshot = (tree: string | undefined, path: string): Promise<string | undefined> =>
    readSnapshot(session, message.root, tree, path);
  let before = edit.action === 'add' ? '' : edit.before;
  if (before === undefined) {
    const atStart = await snapshot(message.snapshot?.start, source);
    before = atStart === undefined ? replay(undefined, messages, target) : replay(atStart, [message], target);
  }
  const isLastInStep = editsIn(message).findLast((own) => pathKey(own.edit.path) === pathKey(edit.path))?.edit === edit;
  return {
    before,
    after: applyEdit(before, target) ?? (isLastInStep ? await snapshot(message.snapshot?.end, edit.path) : undefined),
  };
}

/** Both sides of what some edits stored, for when the whole file cannot be had. */
export function fragmentsOf(edits: RecordedEdit[]): { before: string; after: string } {
  const hunks = edits.flatMap(({ call, edit, message }) => hunksOf(call, edit, message.directory));
  const side = (name: 'before' | 'after'): string =>
    hunks.map((hunk) => hunk[name].map((line) => `${line}\n`).join('')).join('⋯\n');
  return { before: side('before'), after: side('after') };
}
