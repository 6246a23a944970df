import { html, nothing, type TemplateResult } from 'lit';
import type { Answer } from '../../src/queries/catalogue';
import type { Group } from '../../src/queries/usage/breakdown';
import { sumOf } from '../../src/shared/collections';
import { capitalize, formatCost, formatPercent, oneLine } from '../../src/shared/format';
import { reconciliationNotes, TOKEN_KINDS, tokensOf } from '../../src/shared/usage';
import { type Column, dataTable } from '../shared/data-table';
import { link } from '../shared/element';
import { dropdown } from '../shared/toolkit';
import { chart, type Series, SERIES_COLOURS } from './chart';
import { type Choices, type Measure, zoomedTo } from './choices';
import { bestMeasure, costColumns, MEASURES, numberColumn, section, totalsRow } from './figures';
import type { Choose } from './filter-bar';
import { heatmap } from './heatmap';

type Costs = Answer<'cost-dashboard'>;

const UNITS = (['day', 'week', 'month'] as const).map((unit) => [unit, `By ${unit}`] as const);
const STACKS = (['model', 'project', 'agent'] as const).map((stack) => [stack, `Per ${stack}`] as const);
const MEASURE_OPTIONS = Object.entries(MEASURES).map(([measure, { label }]) => [measure as Measure, label] as const);

/** The largest few, and the rest as one, since more colours could not be told apart. */
function stacksOf({ series, periods }: Costs, measure: Measure): Series[] {
  const { of } = MEASURES[measure];
  const ranked = series.filter(of).sort((a, b) => of(b) - of(a));
  const named = ranked.length > SERIES_COLOURS ? SERIES_COLOURS - 1 : ranked.length;
  const stack = (label: string, members: Costs['series']): Series => {
    const amounts = members.map((own) => new Map(own.periods.map((period) => [period.key, of(period)])));
    return { label, values: periods.map((key) => sumOf(amounts, (own) => own.get(key) ?? 0)) };
  };
  const rest = ranked.slice(named);
  return [
    ...ranked.slice(0, named).map((own) => stack(own.label, [own])),
    ...(rest.length > 0 ? [stack(`${rest.length} others`, rest)] : []),
  ];
}

function overTime(
  costs: Costs,
  { unit, stack, measure = bestMeasure(costs.total) }: Choices,
  choose: Choose,
): TemplateResult {
  const { label, format } = MEASURES[measure];
  const controls = [
    dropdown('Measure', MEASURE_OPTIONS, measure, (value) => choose({ measure: value })),
    dropdown('Period', UNITS, unit, (value) => choose({ unit: value })),
    dropdown('Stack', STACKS, stack, (value) => choose({ stack: value })),
  ];
  const bars = chart({
    description: `${label} by ${unit} and ${stack}. The tables below have the figures.`,
    labels: costs.periods,
    bars: stacksOf(costs, measure),
    format,
    choose: (index) => choose(zoomedTo(costs.periods[index] ?? '', unit)),
  });
  return section('Over time', bars, controls);
}

function sessionColumns<Row extends { id: string; title: string; project: string }>(choose: Choose): Column<Row>[] {
  return [
    {
      name: 'Session',
      value: ({ title }) => title,
      show: ({ id, title }) => link(oneLine(title, 90), () => choose({ sessionId: id })),
    },
    { name: 'Project', value: ({ project }) => project },
  ];
}

function sessionsTable({ sessions, total }: Costs, choose: Choose): TemplateResult {
  type Row = Costs['sessions'][number];
  const parts = [
    numberColumn<Row>('Own', ({ cost, subagentCost }) => Math.max(0, cost - subagentCost), formatCost),
    numberColumn<Row>(
      'Subagents',
      ({ subagentCost }) => subagentCost,
      (usd) => (usd > 0 ? formatCost(usd) : ''),
    ),
  ];
  const columns = [
    ...sessionColumns<Row>(choose),
    ...costColumns(total, parts),
    numberColumn<Row>('Requests', ({ requests }) => requests),
  ];
  return section('Dearest and largest sessions', dataTable({ label: 'Sessions', rows: sessions, columns }));
}

function groupsTable(name: string, rows: Group[], costs: Costs, show?: (group: Group) => unknown): TemplateResult {
  const columns = [
    { name: capitalize(name), value: ({ label }: Group) => label, show },
    ...costColumns<Group>(costs.total),
  ];
  return section(`By ${name}`, dataTable({ label: `By ${name}`, rows, columns }));
}

function tokenKinds({ total }: Costs): TemplateResult {
  const rows = TOKEN_KINDS.map(([kind, label]) => ({
    label,
    count: total[kind],
    share: total[kind] / tokensOf(total) || 0,
  }));
  type Row = (typeof rows)[number];
  const share = ({ share: value, label }: Row): unknown =>
    html`<meter value=${value} aria-label=${label}></meter><span class="share">${formatPercent(value)}</span>`;
  const columns = [
    { name: 'Kind', value: ({ label }: Row) => label },
    numberColumn<Row>('Tokens', ({ count }) => count),
    { name: 'Share', value: (row: Row) => row.share, show: share },
  ];
  return section('Tokens by kind', dataTable({ label: 'Tokens by kind', rows, columns }));
}

function toolTables(work: Answer<'productivity'> | undefined, choose: Choose): unknown {
  if (!work) return section('Tool calls', html`<p class="muted">Counting tool calls…</p>`);
  if (work.calls === 0) return nothing;
  type Counts = { calls: number; failed: number };
  const counts = [
    numberColumn<Counts>('Calls', ({ calls }) => calls),
    numberColumn<Counts>('Failed', ({ failed }) => failed),
    numberColumn<Counts>('Rate', ({ calls, failed }) => failed / calls, formatPercent),
  ];
  const tool = { name: 'Tool', value: (row: { tool: string }) => row.tool };
  return [
    section(
      'Tool calls',
      dataTable<(typeof work.tools)[0]>({ label: 'Tool calls', rows: work.tools, columns: [tool, ...counts] }),
    ),
    section(
      'Sessions with the most tool calls',
      dataTable<(typeof work.busiest)[0]>({
        label: 'Busiest sessions',
        rows: work.busiest,
        columns: [...sessionColumns(choose).slice(0, 1), ...counts],
      }),
    ),
  ];
}

export function overview(
  costs: Costs,
  work: Answer<'productivity'> | undefined,
  choices: Choices,
  choose: Choose,
): unknown {
  if (costs.total.requests === 0) {
    const widen = link('Show All Time and Every Model', () =>
      choose({ range: 'all', project: undefined, provider: undefined, model: undefined, agent: undefined }),
    );
    return html`<p class="empty muted">No request matches. ${costs.choices.model.length > 0 ? widen : nothing}</p>`;
  }
  const notes = reconciliationNotes(costs.total, costs.reconciliation);
  const zoom = ({ key, label }: Group): unknown => link(label, () => choose(zoomedTo(key, choices.unit)));
  return html`${totalsRow(costs.total, costs.previous)}
    ${costs.periods.length > 1 ? overTime(costs, choices, choose) : nothing} ${sessionsTable(costs, choose)}
    <div class="pairs">
      ${groupsTable(choices.unit, costs.byPeriod.toReversed(), costs, zoom)}
      ${groupsTable(choices.stack, costs.series, costs)} ${tokenKinds(costs)}
      ${section('Requests by hour', heatmap(costs.requestsByHour))} ${toolTables(work, choose)}
    </div>
    ${section(
      'How this is counted',
      html`<ul class="notes">
        <li>Each recorded request counts once, on its own local day, subagents included.</li>
        ${notes.map((note) => html`<li>${note}</li>`)}
      </ul>`,
    )}`;
}
