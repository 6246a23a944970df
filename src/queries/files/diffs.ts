import * as z from 'zod';
import type { Message, Session } from '../../opencode/model';
import { pathKey } from '../../shared/paths';
import { defineQuery, InputError } from '../query';
import { sessionIdField } from '../scope';
import { editsIn, fragmentsOf, type RecordedEdit, versionsOf } from './replay';

const diffSchema = z.object({
  path: z.string(),
  before: z.string(),
  after: z.string(),
  isWhole: z.boolean().describe('False when OpenCode kept only the changed lines'),
});

export type FileDiff = z.infer<typeof diffSchema>;

interface SessionEdit extends RecordedEdit {
  session: Session;
  messages: Message[];
}

/** From before the first of some edits to one file, to after the last. */
async function diffAcross(edits: SessionEdit[]): Promise<FileDiff> {
  const [first, last] = [edits[0], edits.at(-1)] as [SessionEdit, SessionEdit];
  const start = await versionsOf(first.session, first.messages, first);
  const { after } = last === first ? start : await versionsOf(last.session, last.messages, last);
  const { path } = last.edit;
  return start.before !== undefined && after !== undefined
    ? { path, before: start.before, after, isWhole: true }
    : { path, ...fragmentsOf(edits), isWhole: false };
}

export const editDiff = defineQuery({
  description: 'A file before and after one edit',
  input: z.object({ sessionId: sessionIdField, messageId: z.string(), part: z.number(), path: z.string() }),
  output: diffSchema,

  async run({ sessionId, messageId, part, path }, context) {
    const session = context.session(sessionId);
    const messages = await context.messages(session);
    const found = messages
      .filter(({ id }) => id === messageId)
      .flatMap(editsIn)
      .filter((own) => own.part === part && (own.edit.path === path || own.edit.movedFrom === path));
    if (found.length === 0) throw new InputError('That edit no longer exists.');
    return diffAcross(found.map((own) => ({ ...own, session, messages })));
  },
});

export const sessionDiff = defineQuery({
  description: 'Every file that a session and its subagents edited, before and after',
  input: z.object({ sessionId: sessionIdField }),
  output: z.object({ files: z.array(diffSchema) }),

  async run({ sessionId }, context) {
    const top = context.session(sessionId);
    const edits: SessionEdit[] = [];
    for (const session of [top, ...context.listing.descendants(top)]) {
      const messages = await context.messages(session);
      const own = messages.filter(({ inherited, undone }) => !inherited && !undone).flatMap(editsIn);
      edits.push(...own.map((edit) => ({ ...edit, session, messages })));
    }

    const byFile = new Map<string, SessionEdit[]>();
    const timeOf = ({ call, message }: SessionEdit): number => call.endedAt ?? message.createdAt;
    for (const own of edits.sort((a, b) => timeOf(a) - timeOf(b))) {
      const { path, movedFrom = path } = own.edit;
      const earlier = byFile.get(pathKey(movedFrom)) ?? [];
      byFile.delete(pathKey(movedFrom));
      byFile.set(pathKey(path), [...earlier, own]);
    }
    const files: FileDiff[] = [];
    for (const own of byFile.values()) {
      context.signal?.throwIfAborted();
      files.push(await diffAcross(own));
    }
    return { files: files.sort((a, b) => a.path.localeCompare(b.path)) };
  },
});
