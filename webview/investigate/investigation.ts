import { html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { auditTables, storageTables } from '../../src/shared/audit-tables';
import { formatBytes, formatDuration, formatUtc, oneLine, plural } from '../../src/shared/format';
import { type Investigation, type Kind, TITLES } from '../../src/shared/investigation';
import { joined, link, notices, PageElement } from '../shared/element';
import { button } from '../shared/toolkit';
import { host } from './connection';
import { resultGrid } from './grid';
import { tableCard } from './tables';
import { timeline } from './timeline';

const EXPORTS: Record<Kind, [format: string, label: string][]> = {
  sql: [
    ['csv', 'Export CSV'],
    ['json', 'Export JSON'],
  ],
  audit: [
    ['html', 'Export HTML'],
    ['json', 'Export JSON'],
    ['csv', 'Export Timeline CSV'],
  ],
  storage: [],
};

function summaryOf({ kind, result, milliseconds = 0 }: Investigation): string | undefined {
  if (!result) return undefined;
  if (kind === 'sql') return `${plural(result.rows.length, 'row')} in ${formatDuration(milliseconds)}`;
  if (kind === 'storage') return `${formatBytes(result.totalBytes)} for ${plural(result.sessionCount, 'session')}`;
  return `${plural(Object.keys(result.titles).length, 'session')}, as of ${formatUtc(result.createdAt)} UTC`;
}

function contentOf({ kind, result }: Investigation): unknown {
  if (!result) return nothing;
  if (kind === 'sql') return resultGrid(result);
  if (kind === 'storage') return storageTables(result).map((table) => tableCard(table, 20));
  return [auditTables(result).map((table) => tableCard(table)), timeline(result)];
}

@customElement('lens-investigation')
export class InvestigationView extends PageElement {
  @state() private shown: Investigation | undefined;
  @state() private progress: { description: string; fraction: number } | undefined;

  protected override firstUpdated(): void {
    // Answers come in the order asked, so the last one shown is the newest.
    const load = (): void => void host.current().then((shown) => ([this.shown, this.progress] = [shown, undefined]));
    addEventListener('investigation-changed', load);
    addEventListener('investigation-progressed', ({ detail }) => (this.progress = detail));
    load();
  }

  protected override render(): TemplateResult | typeof nothing {
    const { shown } = this;
    if (!shown) return nothing;
    const { kind, subject, status, failure, result } = shown;
    const isRunning = status === 'running';
    return html`<header>
        <div class="heading">
          <h1>${TITLES[kind]}</h1>
          <div class="controls">
            ${button(isRunning ? 'Cancel' : 'Run Again', () => (isRunning ? host.cancel() : host.runAgain()))}
            ${result ? EXPORTS[kind].map(([format, label]) => button(label, () => host.export(format))) : nothing}
          </div>
        </div>
        <p class="subject muted">
          ${joined(html`<span role="status">${this.#statusOf(shown)}</span>`, html`<span class="code">${oneLine(subject, 240)}</span>`)}
        </p>
        ${kind === 'audit' && result ? html`<nav>${link('Go to the Timeline', () => this.#showTimeline())}</nav>` : nothing}
      </header>
      <main class=${kind} aria-busy=${isRunning}>
        ${isRunning ? this.#progressBar() : nothing} ${notices('error', [failure])}
        ${notices('warning', result?.warnings ?? [])} ${keyed(result, contentOf(shown))}
      </main>`;
  }

  #showTimeline(): void {
    this.querySelector('lens-timeline')?.scrollIntoView();
    this.querySelector<HTMLElement>('lens-timeline vscode-text-field')?.focus();
  }

  #statusOf(shown: Investigation): string | undefined {
    return { running: 'Running', cancelled: 'Cancelled', failed: 'Failed', done: summaryOf(shown) }[shown.status];
  }

  #progressBar(): TemplateResult {
    const { description = 'Reading the history…', fraction } = this.progress ?? {};
    return html`<label class="empty muted">${description}<progress value=${fraction ?? 0}></progress></label>`;
  }
}
