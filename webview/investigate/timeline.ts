import { html, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { AuditReport } from '../../src/shared/audit-report';
import { timelineTable } from '../../src/shared/audit-tables';
import { DAY } from '../../src/shared/format';
import { filterTimeline, type TimelineFilter } from '../../src/shared/timeline';
import { PageElement } from '../shared/element';
import { dropdown, textField } from '../shared/toolkit';
import { tableCard } from './tables';

const EVENTS_AT_FIRST = 100;
/** Filtering a long timeline on every key would make typing lag. */
const TYPING_PAUSE_MS = 200;
const KINDS = [
  ['all', 'All events'],
  ['prompt', 'Prompts'],
  ['response', 'Responses'],
  ['command', 'Commands'],
  ['fetch', 'Fetched URLs'],
  ['write', 'File writes'],
  ['outside', 'Writes outside the project'],
] as const;

@customElement('lens-timeline')
export class Timeline extends PageElement {
  @property({ attribute: false }) report!: AuditReport;
  @state() private filter: TimelineFilter = {};
  #typing: number | undefined;

  protected override render(): TemplateResult {
    const controls = [
      textField('Filter by text or session', (search) => {
        clearTimeout(this.#typing);
        this.#typing = window.setTimeout(() => this.#change({ search }), TYPING_PAUSE_MS);
      }),
      dropdown('Kind of event', KINDS, this.filter.kind ?? 'all', (kind) =>
        this.#change({ kind: kind === 'all' ? undefined : kind }),
      ),
      this.#day('From', (from) => ({ from })),
      this.#day('To', (day) => ({ to: day && day + DAY })),
    ];
    return tableCard(timelineTable(this.report, filterTimeline(this.report, this.filter)), EVENTS_AT_FIRST, controls);
  }

  /** A date input's number is that day's midnight in UTC. */
  #day(label: string, filterOf: (day: number | undefined) => TimelineFilter): TemplateResult {
    const change = ({ target }: Event): void =>
      this.#change(filterOf((target as HTMLInputElement).valueAsNumber || undefined));
    return html`<label>${label} <input type="date" @change=${change} /></label>`;
  }

  #change(changes: TimelineFilter): void {
    this.filter = { ...this.filter, ...changes };
  }
}

export function timeline(report: AuditReport): TemplateResult {
  return html`<lens-timeline .report=${report}></lens-timeline>`;
}
