import { html, nothing } from 'lit';
import type { Answer } from '../../src/queries/catalogue';
import type { TurnCost } from '../../src/queries/usage/session-cost';
import { formatCost, formatTokens, oneLine, plural } from '../../src/shared/format';
import { type Column, dataTable } from '../shared/data-table';
import { link } from '../shared/element';
import { chart, type Series } from './chart';
import { host } from './connection';
import { bestMeasure, costColumns, MEASURES, numberColumn, section, totalsRow } from './figures';

const TURNS_AT_FIRST = 100;

export function sessionCosts({ session, total, turns }: Answer<'session-cost'>): unknown {
  if (turns.length === 0) return html`<p class="empty muted">This session has no turns.</p>`;
  const open = (turn: TurnCost | undefined): unknown =>
    host.openSession({ sessionId: session.id, messageId: turn?.messageId });
  const measure = bestMeasure(total);
  const { label, of, format } = MEASURES[measure];
  const hasSubagents = turns.some(({ subagentCost }) => subagentCost > 0);
  const series = (name: string, value: (turn: TurnCost) => number): Series => ({
    label: name,
    values: turns.map(value),
  });
  const marks = (name: string, shape: Series['shape'], applies: (turn: TurnCost) => boolean): Series[] =>
    turns.some(applies) ? [{ ...series(name, (turn) => (applies(turn) ? turn.context : NaN)), shape }] : [];

  const bars = chart({
    description: `${label} and context size of each turn. The table below has the figures.`,
    labels: turns.map((_, index) => String(index + 1)),
    bars:
      measure === 'cost' && hasSubagents
        ? [
            series('Own cost', ({ cost, subagentCost }) => cost - subagentCost),
            series('Subagents', ({ subagentCost }) => subagentCost),
          ]
        : [series(label, of)],
    format,
    line: {
      series: [
        series('Context size', ({ context }) => context || NaN),
        ...marks('Compaction', 'triangle', ({ compacted }) => compacted),
        ...marks('Cache miss', 'rectRot', ({ cacheMisses }) => cacheMisses > 0),
      ],
      format: formatTokens,
    },
    titleOf: (index) => oneLine(`${index + 1}. ${turns[index]?.prompt}`, 70),
    choose: (index) => open(turns[index]),
  });

  const prompt = (turn: TurnCost): unknown => {
    const tags = [
      turn.inherited && 'inherited',
      turn.compacted && 'compaction',
      turn.cacheMisses > 0 && plural(turn.cacheMisses, 'cache miss', 'cache misses'),
    ];
    return html`${link(oneLine(turn.prompt, 110) || 'No text', () => open(turn))}
      ${tags.map((tag) => (tag ? html`<span class="mark">${tag}</span> ` : nothing))}
      <div class="muted">${turn.account}</div>`;
  };
  const columns: (Column<TurnCost> | false)[] = [
    { name: 'Turn', value: (turn) => turns.indexOf(turn) + 1 },
    { name: 'Prompt', value: (turn) => turn.prompt, show: prompt },
    ...costColumns<TurnCost>(total),
    hasSubagents && numberColumn('Of which subagents', ({ subagentCost }) => subagentCost, formatCost),
    numberColumn('Context', ({ context }) => context, formatTokens),
  ];
  return [
    totalsRow(total),
    section('Turn by turn', bars),
    section('Turns', dataTable({ label: 'Turns', rows: turns, columns, rowsAtFirst: TURNS_AT_FIRST })),
  ];
}
