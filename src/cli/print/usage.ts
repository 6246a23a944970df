import type { Answer } from '../../queries/catalogue';
import type { Group } from '../../queries/usage/breakdown';
import type { Totals } from '../../queries/usage/totals';
import {
  formatCost,
  formatCount,
  formatDateTime,
  formatPercent,
  formatTokens,
  oneLine,
  plural,
} from '../../shared/format';
import { formatLineChanges } from '../../shared/labels';
import { describeEstimate, reconciliationNotes, TOKEN_KINDS, tokensOf } from '../../shared/usage';
import { styled } from '../terminal';
import { type Columns, listing, table } from './table';

const NO_REQUESTS = 'No requests match.';
const COST_COLUMNS: Columns<Totals> = { '>Recorded': ({ cost }) => formatCost(cost), '>Estimated': describeEstimate };

function groupTable(by: string, groups: Group[], total: Totals): string {
  if (groups.length === 0) return NO_REQUESTS;
  const columns: Columns<Group> = {
    Id: ({ key }) => (by === 'session' ? key : ''),
    [by.replace(/^./, (first) => first.toUpperCase())]: ({ label }) => oneLine(label, 50),
    '>Requests': ({ requests }) => formatCount(requests),
    ...Object.fromEntries(
      TOKEN_KINDS.map(([kind, label]) => [`>${label}`, (group: Group) => formatCount(group[kind])]),
    ),
    ...COST_COLUMNS,
  };
  return table(groups, columns, { key: '', label: 'Total', ...total });
}

export function printTokenUsage({ by, groups, total, reconciliation }: Answer<'token-usage'>): string {
  const notes = reconciliationNotes(total, reconciliation).map((note) => styled('dim', note));
  return [groupTable(by, groups, total), ...(notes.length > 0 ? ['', ...notes] : [])].join('\n');
}

export function printDailyUsage({ days, total }: Answer<'daily-token-usage'>): string {
  return groupTable('day', days, total);
}

export function printProductivity(answer: Answer<'productivity'>): string {
  const { total, sessions, activeDays, calls, tools, busiest } = answer;
  if (total.requests + calls === 0) return NO_REQUESTS;
  const counts: Columns<{ calls: number; failed: number }> = {
    '>Calls': (row) => formatCount(row.calls),
    '>Failed': (row) => formatCount(row.failed),
    '>Rate': (row) => formatPercent(row.failed / row.calls),
  };
  const facts = [
    `${plural(sessions, 'session')} on ${plural(activeDays, 'day')}`,
    plural(total.requests, 'request'),
    `${formatCost(total.cost)} recorded`,
    formatLineChanges(answer),
  ];
  const tables = [
    table(tools, { Tool: ({ tool }) => tool, ...counts }, { ...answer, tool: 'Total' }),
    table(busiest, { Session: ({ id }) => id, ...counts, Title: ({ title }) => oneLine(title, 60) }),
  ];
  return [facts.filter(Boolean).join(' · '), ...(calls > 0 ? tables : [])].join('\n\n');
}

export function printPulse({ projects }: Answer<'project-pulse'>): string {
  return listing(projects, projects.length, NO_REQUESTS, {
    Project: ({ project }) => project,
    Last: ({ lastAt }) => formatDateTime(lastAt),
    '>Sessions': ({ sessions }) => formatCount(sessions),
    '>Days': ({ activeDays }) => formatCount(activeDays),
    '>Tokens': (row) => formatTokens(tokensOf(row)),
    ...COST_COLUMNS,
    'Latest session': ({ latest }) => oneLine(latest.title, 50),
  });
}
