import { groupBy } from '../shared/collections';
import { pathWithin } from '../shared/paths';
import { linesChanged } from './content';
import type { Edit, Message } from './model';

export interface Touch {
  /** `changed` rests on a step's snapshot alone, so it may have been a command, a person or another session. */
  kind: 'edited' | 'changed' | 'read';
  path: string;
  /** Within its checkout; absent outside git. */
  relativePath?: string;
  time: number;
  messageId: string;
  /** The tool call's index among the message's parts. */
  part?: number;
  action?: Edit['action'];
  /** A move is a touch of both names, each pointing at the other. */
  movedFrom?: string;
  movedTo?: string;
  added?: number;
  removed?: number;
  undone?: boolean;
}

export function touchesOf(message: Message): Touch[] {
  const touches: Touch[] = [];
  const add = (kind: Touch['kind'], path: string, details: Partial<Touch>): void => {
    const relativePath = message.root && pathWithin(message.root, path);
    touches.push({
      kind,
      path,
      relativePath,
      time: message.createdAt,
      messageId: message.id,
      undone: message.undone,
      ...details,
    });
  };
  message.parts.forEach((call, part) => {
    if (call.type !== 'tool') return;
    const time = call.endedAt ?? message.createdAt;
    if (call.kind === 'read' && call.status === 'completed' && call.path) add('read', call.path, { part, time });
    // A script can change one file several times in one call.
    for (const [path, edits] of groupBy(call.edits ?? [], (edit) => edit.path)) {
      const [first, last] = [edits[0], edits.at(-1)] as [Edit, Edit];
      const { action, movedFrom } = last.action === 'update' ? first : last;
      add('edited', path, { part, time, action, movedFrom, ...linesChanged(edits) });
      if (movedFrom) add('edited', movedFrom, { part, time, action, movedTo: path });
    }
  });
  const edited = new Set(touches.filter(({ kind }) => kind === 'edited').map(({ path }) => path));
  for (const path of new Set(message.changedFiles)) {
    if (!edited.has(path)) add('changed', path, { time: message.completedAt ?? message.createdAt });
  }
  return touches;
}
