import * as z from 'zod';
import { linesChanged } from '../../opencode/content';
import { editSchema } from '../../opencode/model';
import { groupBy } from '../../shared/collections';
import { defineQuery } from '../query';
import { type FileTouch, touchesAt, touchesOfFileAt } from './file-touches';

const touchSchema = z.object({
  messageId: z.string(),
  part: z.number().optional(),
  time: z.number(),
  path: z.string().describe('As it was recorded'),
  action: editSchema.shape.action.optional(),
  movedFrom: z.string().optional(),
  movedTo: z.string().optional(),
  added: z.number().optional(),
  removed: z.number().optional(),
  undone: z.boolean().optional(),
});

const touchingSessionSchema = z.object({
  id: z.string(),
  title: z.string(),
  directory: z.string(),
  lastAt: z.number(),
  added: z.number(),
  removed: z.number(),
  undone: z.boolean().describe('Every touch was undone'),
  otherCheckout: z.boolean().describe('Matched by project, in a worktree, clone or moved folder'),
  touches: z.array(touchSchema),
});

export type TouchingSession = z.infer<typeof touchingSessionSchema>;
export type TouchRow = z.infer<typeof touchSchema>;

export const pathField = z.string().min(1).describe('A file, which need not exist any more');

function bySession(touches: FileTouch[]): TouchingSession[] {
  return [...groupBy(touches, ({ session }) => session)]
    .map(([{ id, title, directory }, own]) => {
      const kept = own.filter(({ undone }) => !undone);
      return {
        id,
        title,
        directory,
        lastAt: own.at(-1)?.time ?? 0,
        ...linesChanged(kept),
        undone: kept.length === 0,
        otherCheckout: own.every(({ otherCheckout }) => otherCheckout),
        touches: own.map(({ messageId, part, time, path, action, movedFrom, movedTo, added, removed, undone }) => ({
          messageId,
          part,
          time,
          path,
          action,
          movedFrom,
          movedTo,
          added,
          removed,
          undone,
        })),
      };
    })
    .sort((a, b) => b.lastAt - a.lastAt);
}

/** `changed` keeps only what no edit of the same session accounts for. */
function splitByKind(touches: FileTouch[]): Record<FileTouch['kind'], FileTouch[]> {
  const kinds = groupBy(touches, ({ kind }) => kind);
  const edited = kinds.get('edited') ?? [];
  const editors = new Set(edited.map(({ session }) => session));
  return {
    edited,
    changed: kinds.get('changed')?.filter(({ session }) => !editors.has(session)) ?? [],
    read: kinds.get('read') ?? [],
  };
}

export const fileHistory = defineQuery({
  description: 'The sessions that edited, changed or read a file or folder, newest first',
  argument: 'path',
  examples: ['src/cart.ts', 'src --json'],
  input: z.object({ path: pathField.describe('A file or folder, which need not exist any more') }),
  output: z.object({
    edited: z.array(touchingSessionSchema).describe('By a completed edit, write or patch call'),
    changed: z.array(touchingSessionSchema).describe('During a step, by a command, a person or another session'),
    read: z.array(touchingSessionSchema),
    isFolder: z.boolean(),
  }),

  async run({ path }, context) {
    const { touches, isFolder } = await touchesAt(context, path);
    const { edited, changed, read } = splitByKind(touches);
    return { edited: bySession(edited), changed: bySession(changed), read: bySession(read), isFolder };
  },
});

export const fileLens = defineQuery({
  description: 'How many sessions touched a file, and when the last did',
  input: z.object({ path: pathField }),
  output: z.object({ edited: z.number(), changed: z.number(), read: z.number(), lastAt: z.number().optional() }),

  async run({ path }, context) {
    const touches = await touchesOfFileAt(context, path);
    const { edited, changed, read } = splitByKind(touches);
    const count = (own: FileTouch[]): number => new Set(own.map(({ session }) => session)).size;
    return { edited: count(edited), changed: count(changed), read: count(read), lastAt: touches.at(-1)?.time };
  },
});
