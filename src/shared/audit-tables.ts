// What the audit and the storage report show, in the editor, the terminal and an exported page alike.
import type { AuditReport, StorageReport, TimelineEvent } from './audit-report';
import { formatBytes, formatCount, formatPercent, formatUtc } from './format';
import type { SessionLink } from './links';
import { type ReportColumn, type ReportTable, reportTable } from './report-tables';

export const AUDIT_FORMATS = ['html', 'json', 'csv'] as const;
export type AuditFormat = (typeof AUDIT_FORMATS)[number];

function timeColumn<Row>(name: string, timeOf: (row: Row) => number | undefined): ReportColumn<Row> {
  return { name: `${name} (UTC)`, value: (row) => timeOf(row) ?? '', format: formatUtc };
}

function sessionColumn<Row extends SessionLink>({ titles }: AuditReport): ReportColumn<Row> {
  return {
    name: 'Session',
    value: ({ sessionId }) => titles[sessionId] ?? sessionId,
    link: ({ sessionId, messageId, part }) => ({ sessionId, messageId, part }),
  };
}

const USE_COLUMNS: ReportColumn<AuditReport['versions'][number]>[] = [
  { name: 'Sessions', value: ({ sessions }) => sessions, format: formatCount },
  timeColumn('First', ({ firstAt }) => firstAt),
  timeColumn('Last', ({ lastAt }) => lastAt),
];

function configTable(title: string, target: string, rows: AuditReport['providers']): ReportTable {
  return reportTable(rows, {
    title,
    whenEmpty: 'None is configured in the files examined.',
    columns: [
      { name: 'Name', value: ({ name, enabled }) => (enabled ? name : `${name} (disabled)`) },
      { name: target, value: (entry) => entry.target, isCode: true },
      { name: 'Settings', value: ({ settings }) => settings.join('\n'), isCode: true },
      { name: 'File', value: ({ file }) => file, isCode: true },
    ],
  });
}

export function marksOf({ outsideProject, failed, undone }: TimelineEvent): string {
  return [outsideProject && 'outside the project', failed && 'failed', undone && 'undone'].filter(Boolean).join(', ');
}

export function timelineTable(report: AuditReport, rows: TimelineEvent[] = report.timeline): ReportTable {
  return reportTable(rows, {
    title: 'Timeline',
    whenEmpty: report.timeline.length > 0 ? 'No event matches the filter.' : 'There are no events.',
    columns: [
      timeColumn('Time', ({ time }) => time),
      { name: 'Event', value: ({ kind }) => kind },
      { name: 'Speaker', value: ({ speaker }) => speaker },
      { name: 'Text', value: ({ text }) => text, isCode: true },
      { name: 'Marks', value: marksOf, isAlert: true },
      sessionColumn(report),
    ],
  });
}

/** All but the timeline, the most urgent first. */
export function auditTables(report: AuditReport): ReportTable[] {
  return [
    reportTable(report.secrets, {
      title: 'Likely secrets in transcripts',
      whenEmpty: 'None was found. The check goes by patterns, so it can miss one.',
      columns: [
        { name: 'Kind', value: ({ kind }) => kind },
        { name: 'Value', value: ({ masked }) => masked },
        { name: 'Places', value: ({ occurrences }) => occurrences, format: formatCount },
        timeColumn('First', ({ time }) => time),
        sessionColumn(report),
      ],
    }),
    reportTable(report.shares, {
      title: 'Shared sessions',
      whenEmpty: 'No session has a share link.',
      columns: [sessionColumn(report), { name: 'Link', value: ({ url }) => url, isCode: true }],
    }),
    reportTable(report.credentials, {
      title: 'Credentials',
      whenEmpty: 'None is stored in auth.json or the database.',
      columns: [
        { name: 'For', value: ({ provider }) => provider },
        { name: 'Kind', value: ({ kind }) => kind },
        { name: 'File', value: ({ file }) => file, isCode: true },
      ],
    }),
    configTable('Providers', 'Package and address', report.providers),
    configTable('Plugins', 'Source', report.plugins),
    configTable('MCP servers', 'Command or address', report.mcpServers),
    reportTable(report.projects, {
      title: 'Projects',
      whenEmpty: 'There are no sessions.',
      columns: [
        { name: 'Project', value: ({ name }) => name },
        { name: 'Folder', value: ({ directory }) => directory, isCode: true },
        ...USE_COLUMNS,
      ],
    }),
    reportTable(report.workspaces, {
      title: 'Workspaces',
      whenEmpty: 'OpenCode has recorded none.',
      columns: [
        { name: 'Workspace', value: ({ name, id }) => name || id },
        { name: 'Kind', value: ({ kind }) => kind },
        { name: 'Branch', value: ({ branch }) => branch },
        { name: 'Folder', value: ({ directory }) => directory, isCode: true },
        timeColumn('Last used', ({ usedAt }) => usedAt),
      ],
    }),
    reportTable(report.versions, {
      title: 'OpenCode versions',
      whenEmpty: 'There are no sessions.',
      columns: [{ name: 'Version', value: ({ name }) => name }, ...USE_COLUMNS],
    }),
    reportTable(report.models, {
      title: 'Models',
      whenEmpty: 'No request was recorded.',
      columns: [
        { name: 'Model', value: ({ name }) => name },
        { name: 'Requests', value: ({ requests }) => requests, format: formatCount },
        ...USE_COLUMNS,
      ],
    }),
    reportTable(report.files, {
      title: 'Files examined',
      whenEmpty: 'None could be read.',
      columns: [
        { name: 'File', value: ({ path }) => path, isCode: true },
        { name: 'Bytes', value: ({ bytes }) => bytes, format: formatCount },
        timeColumn('Modified', ({ modifiedAt }) => modifiedAt),
        { name: 'SHA-256', value: ({ sha256 }) => sha256, isCode: true },
        { name: 'Marks', value: ({ changed }) => (changed ? 'changed meanwhile' : ''), isAlert: true },
      ],
    }),
  ];
}

export function storageTables({ items, sessions, totalBytes }: StorageReport): ReportTable[] {
  return [
    reportTable(
      items.toSorted((a, b) => b.bytes - a.bytes),
      {
        title: 'What fills the disk',
        whenEmpty: 'No file could be measured.',
        columns: [
          { name: 'What', value: ({ name }) => name },
          { name: 'Size', value: ({ bytes }) => bytes, format: formatBytes },
          { name: 'Share', value: ({ bytes }) => bytes / totalBytes || 0, format: formatPercent },
          { name: 'Where', value: ({ path }) => path, isCode: true },
        ],
      },
    ),
    reportTable(sessions, {
      title: 'Largest sessions',
      whenEmpty: 'There are no sessions.',
      columns: [
        { name: 'Session', value: ({ title }) => title, link: ({ id }) => ({ sessionId: id }) },
        { name: 'Size', value: ({ bytes }) => bytes, format: formatBytes },
        { name: 'Project', value: ({ project }) => project },
        timeColumn('Updated', ({ updatedAt }) => updatedAt),
      ],
    }),
  ];
}
