import * as z from 'zod';
import { isUntitled } from '../../opencode/layouts/session-info';
import type { Listing } from '../../opencode/listing';
import { layoutSchema, type Session } from '../../opencode/model';

export const sessionRowSchema = z.object({
  id: z.string(),
  title: z.string(),
  untitled: z.boolean().optional().describe('The title is only the time of creation'),
  parentId: z.string().nullable().describe('Set for a subagent'),
  directory: z.string(),
  project: z.string(),
  createdAt: z.number(),
  updatedAt: z.number(),
  archived: z.boolean().optional(),
  shareUrl: z.string().optional(),
  forkedFrom: z.string().optional().describe('Recorded by 2.x only'),
  probablyDeleted: z.boolean().optional().describe('Left only in an older store, which a newer one had imported'),
  source: z.string().describe('The file or folder with its newest copy'),
  layout: layoutSchema,
});

export type SessionRow = z.infer<typeof sessionRowSchema>;

export function sessionRow(session: Session, listing: Listing): SessionRow {
  const { id, title, parentId, directory, createdAt, updatedAt, shareUrl, forkedFrom } = session;
  const { source, layout } = session.copies[0] ?? session;
  const row: SessionRow = {
    id,
    title,
    parentId,
    directory,
    project: listing.projectName(session),
    createdAt,
    updatedAt,
    source,
    layout,
  };
  if (isUntitled(title)) row.untitled = true;
  if (session.archivedAt) row.archived = true;
  if (shareUrl) row.shareUrl = shareUrl;
  if (forkedFrom) row.forkedFrom = forkedFrom;
  if (session.probablyDeleted) row.probablyDeleted = true;
  return row;
}
