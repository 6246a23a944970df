// Rows change in place and parallel calls end in any order, so a position alone cannot say what has been sent.
import * as z from 'zod';
import { parseJson } from '../../opencode/json-values';
import type { Entry } from '../../opencode/layouts/entry';
import type { Message } from '../../opencode/model';
import { InputError } from '../query';

const cursorSchema = z.object({ id: z.string(), at: z.number(), sent: z.array(z.string()) });

/** All before one message has been sent, and from that message on, the events whose keys are listed. */
export type Cursor = z.infer<typeof cursorSchema>;

export function cursorAt(message: Message | undefined, sent: string[] = []): Cursor {
  return { id: message?.id ?? '', at: message?.createdAt ?? 0, sent };
}

export function encodeCursor(cursor: Cursor): string {
  return Buffer.from(JSON.stringify(cursor)).toString('base64url');
}

export function decodeCursor(text: string): Cursor {
  const { data } = cursorSchema.safeParse(parseJson(Buffer.from(text, 'base64url').toString()));
  if (!data) throw new InputError('The cursor is not one that an earlier answer gave.');
  return data;
}

/** The messages that may still have something to send. A revert can delete the cursor's own. */
export function entriesFrom({ id, at }: Cursor, entries: Entry[]): Entry[] {
  const start = entries.findIndex(({ head }) => head.id === id);
  return start >= 0 ? entries.slice(start) : entries.filter(({ head }) => head.createdAt >= at);
}
