// The pieces that the overview and a session's page share.
import { html, nothing, type TemplateResult } from 'lit';
import type { Totals } from '../../src/queries/usage/totals';
import { formatCost, formatCount, formatPercent, formatTokens, plural } from '../../src/shared/format';
import { cacheHitRate, describeEstimate, tokensOf } from '../../src/shared/usage';
import type { Column } from '../shared/data-table';
import { link } from '../shared/element';
import type { Measure } from './choices';
import { host } from './connection';

export const MEASURES: Record<
  Measure,
  { label: string; of(this: void, totals: Totals): number; format(this: void, value: number): string }
> = {
  cost: { label: 'Recorded cost', of: ({ cost }) => cost, format: formatCost },
  estimated: { label: 'Estimated cost', of: ({ estimated }) => estimated, format: (value) => `~${formatCost(value)}` },
  tokens: { label: 'Tokens', of: tokensOf, format: formatTokens },
};

export function bestMeasure({ cost, estimated }: Totals): Measure {
  return cost + estimated === 0 ? 'tokens' : cost >= estimated ? 'cost' : 'estimated';
}

export function section(title: string, content: unknown, controls: unknown = nothing): TemplateResult {
  return html`<section class="card">
    <div class="heading">
      <h2>${title}</h2>
      <div class="controls">${controls}</div>
    </div>
    ${content}
  </section>`;
}

export function numberColumn<Row>(
  name: string,
  value: (row: Row) => number,
  format: (value: number) => string = formatCount,
): Column<Row> {
  return { name, value, show: (row) => format(value(row)) };
}

/** Estimates get a column of their own, and only where there are any. */
export function costColumns<Row extends Totals>(total: Totals, recorded: Column<Row>[] = []): (Column<Row> | false)[] {
  return [
    ...recorded,
    numberColumn('Recorded', ({ cost }) => cost, formatCost),
    total.estimated + total.unpriced > 0 && {
      name: 'Estimated',
      value: ({ estimated }) => estimated,
      show: describeEstimate,
    },
    numberColumn('Tokens', tokensOf, formatTokens),
  ];
}

function comparison(now: number, before: number | undefined, format: (value: number) => string): string {
  if (before === undefined || now + before === 0) return '';
  if (before === 0) return 'None in the period before';
  const change = now / before - 1;
  return `${change >= 0 ? '+' : '−'}${formatPercent(Math.abs(change))} from ${format(before)} in the period before`;
}

export function totalsRow(total: Totals, previous?: Totals): TemplateResult {
  const figure = (name: string, value: string, remark: unknown): TemplateResult =>
    html`<div class="card">
      <dt>${name}</dt>
      <dd class="figure">${value}</dd>
      <dd class="muted">${remark}</dd>
    </div>`;
  const compared = (name: string, of: (totals: Totals) => number, format: (value: number) => string): TemplateResult =>
    figure(name, format(of(total)), comparison(of(total), previous && of(previous), format));
  const estimate = figure(
    'Estimated cost',
    total.estimated > 0 ? MEASURES.estimated.format(total.estimated) : 'Unpriced',
    total.unpriced > 0
      ? html`No price for ${plural(total.unpriced, 'request')} that recorded $0.
        ${link('Set Prices', () => host.editPrices())}`
      : 'At list prices, where $0 was recorded',
  );
  return html`<dl class="totals">
    ${compared('Recorded cost', MEASURES.cost.of, formatCost)}
    ${total.estimated + total.unpriced > 0 ? estimate : nothing} ${compared('Tokens', tokensOf, formatTokens)}
    ${compared('Requests', ({ requests }) => requests, formatCount)}
    ${figure('Cache hit rate', formatPercent(cacheHitRate(total)), previous?.requests ? `${formatPercent(cacheHitRate(previous))} in the period before` : '')}
  </dl>`;
}
