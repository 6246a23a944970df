import * as z from 'zod';
import { readFacts } from '../../cache/indexes/activity';
import type { Context } from '../context';
import type { SessionRow } from './session-row';

export const changesSchema = z
  .object({ files: z.number(), added: z.number(), removed: z.number() })
  .describe('By its own edits that were not undone');

/** OpenCode's own summary columns are 0 from 1.17 on, so the figures come from the index. */
export async function withChanges(
  context: Context,
  rows: SessionRow[],
): Promise<(SessionRow & { changes?: z.infer<typeof changesSchema> })[]> {
  if (rows.length === 0) return rows;
  const facts = new Map((await context.useIndex('activity', readFacts)).map(([{ id }, own]) => [id, own]));
  return rows.map((row) => {
    const own = facts.get(row.id);
    return { ...row, changes: own && { files: own.files, added: own.added, removed: own.removed } };
  });
}
