import * as z from 'zod';
import { readTouches, type SessionTouch } from '../../cache/indexes/touches';
import { linesChanged } from '../../opencode/content';
import { groupBy } from '../../shared/collections';
import { pathKey } from '../../shared/paths';
import type { Context } from '../context';
import { defineQuery } from '../query';
import {
  inFamily,
  inProject,
  isWithin,
  limited,
  limitField,
  periodFields,
  periodOf,
  projectField,
  sessionIdField,
} from '../scope';

const fileTotalsSchema = z.object({
  path: z.string().describe('As last recorded'),
  relativePath: z.string().optional(),
  project: z.string(),
  reads: z.number(),
  edits: z.number(),
  changes: z.number().describe('Steps in which it changed by other means'),
  added: z.number(),
  removed: z.number(),
  sessions: z.number(),
  lastAt: z.number(),
  lastSessionId: z.string(),
});

export type FileTotals = z.infer<typeof fileTotalsSchema>;

const input = z.object({
  sessionId: sessionIdField.optional().describe('Only this session and its subagents'),
  project: projectField,
  ...periodFields,
  limit: limitField(20),
});
const output = z.object({ files: z.array(fileTotalsSchema), total: z.number().describe('Before the limit') });

/** Equal for one file in all the checkouts of its project. */
function fileKeyOf({ session, relativePath, path }: SessionTouch): string {
  return relativePath ? `${session.projectId} ${pathKey(path).slice(-relativePath.length)}` : pathKey(path);
}

async function totalsByFile(
  context: Context,
  { sessionId, project, ...dates }: z.infer<typeof input>,
  wanted: (touch: SessionTouch) => boolean,
): Promise<FileTotals[]> {
  const [isInProject, period] = await Promise.all([inProject(context, project), periodOf(dates)]);
  const isInFamily = inFamily(context, sessionId);
  const touches = await context.useIndex('activity', (view) =>
    readTouches(view, { since: period.from, sessions: (session) => isInProject(session) && isInFamily(session) }),
  );
  const files = groupBy(
    touches.filter((touch) => !touch.undone && isWithin(period, touch.time) && wanted(touch)),
    fileKeyOf,
  );
  return [...files.values()].map((own) => {
    const { path, relativePath, session, time } = own.at(-1) as SessionTouch;
    const count = (kind: SessionTouch['kind']): number => own.filter((touch) => touch.kind === kind).length;
    return {
      path,
      relativePath,
      project: context.listing.projectName(session),
      reads: count('read'),
      edits: count('edited'),
      changes: count('changed'),
      ...linesChanged(own),
      sessions: new Set(own.map((touch) => touch.session)).size,
      lastAt: time,
      lastSessionId: session.id,
    };
  });
}

export const fileImpact = defineQuery({
  description: 'Reads and edits per file, most edited first',
  argument: 'sessionId',
  examples: ['ses_…', '--project . --days 30'],
  input,
  output,
  async run(question, context) {
    const files = await totalsByFile(context, question, () => true);
    return {
      files: limited(
        files.sort((a, b) => b.edits - a.edits || b.reads - a.reads),
        question.limit,
      ),
      total: files.length,
    };
  },
});

export const recentFiles = defineQuery({
  description: 'The files that sessions edited or changed, latest first',
  examples: ['--project . --days 1'],
  input,
  output,
  async run(question, context) {
    const files = await totalsByFile(context, question, ({ kind }) => kind !== 'read');
    return {
      files: limited(
        files.sort((a, b) => b.lastAt - a.lastAt),
        question.limit,
      ),
      total: files.length,
    };
  },
});
