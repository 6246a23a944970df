import * as z from 'zod';
import { reportSchema } from '../../shared/audit-report';
import { AUDIT_FORMATS } from '../../shared/audit-tables';
import { filterTimeline, TIMELINE_VIEWS } from '../../shared/timeline';
import { defineQuery } from '../query';
import { inProject, periodFields, periodOf, projectField } from '../scope';

export const audit = defineQuery({
  description:
    'Files and their hashes, configuration, credentials, likely secrets and a timeline, with every secret masked',
  examples: [
    '--data-dir /mnt/evidence/Users/ann',
    '--format html > audit.html',
    '--kind outside --format csv > writes.csv',
  ],
  input: z.object({
    format: z.enum(AUDIT_FORMATS).optional().describe('Give a document; `csv` is the timeline alone'),
    project: projectField,
    kind: z.enum(TIMELINE_VIEWS).optional().describe('Only these events; `outside` is writes outside the project'),
    search: z.string().optional().describe('Only events that have this text, or whose session title or id does'),
    ...periodFields,
  }),
  output: z.union([reportSchema, z.object({ content: z.string() })]),

  async run({ format, project, kind, search, ...dates }, context) {
    const [isInProject, period] = await Promise.all([inProject(context, project), periodOf(dates)]);
    const { gatherReport } = await import('./gather');
    const whole = await gatherReport(context, context.listing.sessions.filter(isInProject));
    const report = { ...whole, timeline: filterTimeline(whole, { kind, search, ...period }) };
    if (!format) return report;
    const { auditDocument } = await import('./documents');
    return { content: auditDocument({ ...report, warnings: context.warnings }, format) };
  },
});
