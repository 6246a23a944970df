// Rebuilds a file's whole text around a session's edits, from snapshots, reads and the edits themselves.
import type { Edit, Message, Session, ToolPart } from '../../opencode/model';
import { readSnapshot } from '../../opencode/side-files';
import { hunksOf, linesRead, replacementsOf, requestedHunks, writtenText } from '../../opencode/tools/file-text';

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

/** Undefined unless every replacement fits exactly, which also shows that the text was up to date. */
function applyEdit(text: string | undefined, { call, edit, message }: RecordedEdit): string | undefined {
  const written = writtenText(call, edit, message.directory);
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
  return result;
}

/** The text of `path` just before `target`, starting from `text` and going through these messages' calls. */
function replay(text: string | undefined, messages: Message[], path: string, target: RecordedEdit): string | undefined {
  let current = text;
  for (const message of messages) {
    const edits = editsIn(message).filter(({ edit }) => edit.path === path);
    for (const [part, call] of message.parts.entries()) {
      if (message === target.message && part === target.part) return current;
      if (call.type !== 'tool' || call.status !== 'completed') continue;
      const read = call.kind === 'read' && call.path === path && text === undefined ? linesRead(call) : undefined;
      if (read?.isWhole) current = `${read.lines.join('\n').replace(/\n$/, '')}\n`;
      for (const recorded of edits.filter((own) => own.part === part)) current = applyEdit(current, recorded);
    }
    const isOutdated = message.changedFiles?.includes(path) && edits.length === 0;
    if (isOutdated || (message.undone && !target.message.undone)) current = undefined;
  }
  return current;
}

export async function versionsOf(session: Session, messages: Message[], target: RecordedEdit): Promise<Versions> {
  const { message, edit } = target;
  const source = edit.movedFrom ?? edit.path;
  const snapshot = (tree: string | undefined, path: string): Promise<string | undefined> =>
    readSnapshot(session, message.root, tree, path);
  let before = edit.action === 'add' ? '' : edit.before;
  if (before === undefined) {
    const atStart = await snapshot(message.snapshot?.start, source);
    before =
      atStart === undefined ? replay(undefined, messages, source, target) : replay(atStart, [message], source, target);
  }
  const isLastInStep = editsIn(message).findLast((own) => own.edit.path === edit.path)?.edit === edit;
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
