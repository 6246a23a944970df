import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import * as z from 'zod';
import { cannotRead, describeError } from '../../opencode/errors';
import { expandHome } from '../../opencode/locations';
import type { Message } from '../../opencode/model';
import { hunksOf, linesRead } from '../../opencode/tools/file-text';
import { linesOf } from '../../shared/diff-lines';
import { distinct } from '../../shared/collections';
import type { Context } from '../context';
import { defineQuery, InputError } from '../query';
import { Attribution } from './attribution';
import { pathField } from './file-history';
import { type FileTouch, touchesOfFileAt } from './file-touches';
import { promptsBehind } from './prompts';

const MAX_FILE_MB = 10;
const MAX_LINES = 100_000;
/** A session often reads a whole file once and then many small parts, so far more of its own reads count. */
const READS_BEFORE_A_WRITE = { own: 50, anyone: 3 };

const authorSchema = z.object({
  sessionId: z.string(),
  title: z.string(),
  messageId: z.string(),
  part: z.number(),
  path: z.string().describe('As the edit recorded it'),
  time: z.number(),
  model: z.string().optional(),
  prompt: z.string().optional(),
  otherCheckout: z.boolean(),
});

export type LineAuthor = z.infer<typeof authorSchema>;

async function readText(context: Context, file: string): Promise<string> {
  const path = resolve(context.services.cwd, expandHome(file));
  try {
    if ((await stat(path)).size > MAX_FILE_MB * 2 ** 20) throw new Error(`it is larger than ${MAX_FILE_MB} MB`);
    const text = new TextDecoder().decode(await readFile(path));
    if (text.includes('\0')) throw new Error('it is not UTF-8 text');
    return text;
  } catch (error) {
    throw new InputError(cannotRead(path, describeError(error)));
  }
}

/** The edits, and the reads that tell what a whole-file write replaced. Oldest first. */
function evidenceAmong(touches: FileTouch[]): FileTouch[] {
  const standing = touches.filter(
    ({ kind, action, undone, movedTo, replaced }) =>
      kind !== 'changed' && !movedTo && !replaced && (!undone || action === 'update'),
  );
  const allReads = standing.filter(({ kind }) => kind === 'read');
  const reads = new Set(
    standing.flatMap((write) => {
      const earlier = write.action === 'write' ? allReads.filter(({ time }) => time <= write.time) : [];
      const own = earlier.filter(({ session }) => session === write.session);
      return [...own.slice(-READS_BEFORE_A_WRITE.own), ...earlier.slice(-READS_BEFORE_A_WRITE.anyone)];
    }),
  );
  const evidence = standing.filter((touch) => touch.kind === 'edited' || reads.has(touch));
  // Anything before the file was last created here belongs to another file of the same name.
  return evidence.slice(
    Math.max(
      0,
      evidence.findLastIndex(({ action, otherCheckout }) => action === 'add' && !otherCheckout),
    ),
  );
}

function takeBack(attribution: Attribution<FileTouch>, touch: FileTouch, message: Message | undefined): void {
  const call = message?.parts[touch.part ?? -1];
  if (!message || call?.type !== 'tool') return;
  if (touch.kind === 'read') {
    const { lines, line } = linesRead(call);
    attribution.noteExisting(lines, line);
  }
  for (const edit of call.edits?.filter(({ path }) => path === touch.path).reverse() ?? []) {
    const hunks = hunksOf(call, edit, message.directory);
    if (edit.action === 'write') attribution.undoOverwrite(hunks[0]?.after ?? [], touch);
    // Undoing a turn restores no files outside git, so an undone edit may still stand.
    else if (!touch.undone || attribution.holds(hunks)) attribution.undoEdit(hunks, touch);
  }
}

export const blame = defineQuery({
  description: 'The session that wrote each line of a file, where recorded text proves it',
  argument: 'path',
  examples: ['src/cart.ts', 'src/cart.ts --contents /tmp/unsaved.ts --json'],
  input: z.object({
    path: pathField,
    contents: z.string().optional().describe('Take the lines from this file instead'),
    text: z.string().optional().describe('Take the lines from this text instead'),
  }),
  output: z.object({
    lines: z.array(
      z.object({
        line: z.number().describe('From 1'),
        sessionId: z.string().nullable().describe('Null without evidence'),
        edit: z.number().optional().describe('An index into `edits`'),
        text: z.string(),
      }),
    ),
    edits: z.array(authorSchema),
  }),

  async run({ path, contents, text }, context) {
    const lines = linesOf(text ?? (await readText(context, contents ?? path)));
    if (lines.length > MAX_LINES) throw new InputError(`${path} has more than ${MAX_LINES} lines.`);
    const evidence = evidenceAmong(await touchesOfFileAt(context, path));
    const messages = await context.lookUp(evidence);
    const attribution = new Attribution<FileTouch>(lines);
    for (let index = evidence.length - 1; index >= 0; index--)
      takeBack(attribution, evidence[index] as FileTouch, messages[index]);

    const authors = distinct(attribution.authors);
    const prompts = await promptsBehind(context, authors);
    return {
      lines: attribution.authors.map((author, index) => ({
        line: index + 1,
        sessionId: author?.session.id ?? null,
        edit: author && authors.indexOf(author),
        text: lines[index] ?? '',
      })),
      edits: authors.map((author, index) => {
        const { session, messageId, part = 0, time, otherCheckout } = author;
        const model = messages[evidence.indexOf(author)]?.model;
        return {
          sessionId: session.id,
          title: session.title,
          messageId,
          part,
          path: author.path,
          time,
          model,
          prompt: prompts[index]?.text,
          otherCheckout,
        };
      }),
    };
  },
});
