import { html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import type { Answer } from '../../src/queries/catalogue';
import { formatPercent } from '../../src/shared/format';
import type { CostTarget } from '../../src/shared/pages';
import { Refresher } from '../../src/shared/refresher';
import { notices, PageElement } from '../shared/element';
import { messageOf, savedState, saveState } from '../shared/host';
import { button, iconButton } from '../shared/toolkit';
import { type Choices, filtersOf, FIRST_CHOICES } from './choices';
import { ask, host } from './connection';
import { filterBar } from './filter-bar';
import { overview } from './overview';
import { sessionCosts } from './session-costs';

const BUSIEST_SESSIONS = 50;
const LIVE_REST_MS = 2000;

interface SavedState {
  /** The last is on show. Drilling down adds one, and Back takes it away. */
  trail: Choices[];
}

@customElement('lens-dashboard')
export class Dashboard extends PageElement {
  @state() private trail = savedState<SavedState>().trail ?? [FIRST_CHOICES];
  /** With the choices that it answers, which differ from the trail's while the next answer is on its way. */
  @state() private shown:
    { choices: Choices; costs?: Answer<'cost-dashboard'>; session?: Answer<'session-cost'> } | undefined;
  @state() private work: Answer<'productivity'> | undefined;
  @state() private failure: string | undefined;
  @state() private indexed: number | undefined;
  readonly #live = new Refresher(() => this.#load(), LIVE_REST_MS);

  protected override firstUpdated(): void {
    addEventListener('history-changed', () => this.#live.request());
    addEventListener('indexing', ({ detail }) => (this.indexed = detail));
    addEventListener('show-costs', ({ detail }) => this.#show(detail));
    void host.start().then((target) => (target ? this.#show(target) : this.#load()));
  }

  protected override render(): TemplateResult {
    const { shown, work } = this;
    const choices = this.#choices;
    const answer = shown?.session ?? shown?.costs;
    const content = (): unknown =>
      shown?.session
        ? sessionCosts(shown.session)
        : shown?.costs && overview(shown.costs, work, shown.choices, this.#choose);
    const waiting = `Reading costs${this.indexed === undefined ? '…' : `: ${formatPercent(this.indexed)}`}`;
    const { sessionId } = choices;
    return html`<header>
        <div class="heading">
          ${this.trail.length > 1 ? iconButton('arrow-left', 'Back', () => this.#go(this.trail.slice(0, -1))) : nothing}
          <h1 class="clipped" tabindex="-1">
            ${sessionId ? (shown?.session?.session.title ?? 'Session') : 'OpenCode Costs'}
          </h1>
          <div class="controls">
            ${sessionId ? button('Open Transcript', () => host.openSession({ sessionId })) : nothing}
            ${button('Export', () => host.export(sessionId ? { sessionId } : filtersOf(choices)))}
          </div>
        </div>
        ${sessionId ? nothing : filterBar(choices, shown?.costs?.choices, this.#choose)}
      </header>
      <main aria-busy=${shown?.choices !== choices && !this.failure}>
        ${notices('error', [this.failure])}
        ${notices('warning', [...(answer?.warnings ?? []), ...(work?.warnings ?? [])])}
        ${answer || this.failure ? guard([shown, work], content) : html`<p class="empty muted" role="status">${waiting}</p>`}
      </main>`;
  }

  get #choices(): Choices {
    return this.trail.at(-1) ?? FIRST_CHOICES;
  }

  #show({ sessionId }: CostTarget): void {
    const overviews = this.trail.filter((choices) => !choices.sessionId);
    this.#go(sessionId ? [...overviews, { ...FIRST_CHOICES, sessionId }] : overviews);
  }

  readonly #choose = (changes: Partial<Choices>): void => {
    const drillsDown = 'sessionId' in changes || ('from' in changes && 'to' in changes);
    this.#go([...this.trail.slice(0, drillsDown ? undefined : -1), { ...this.#choices, ...changes }]);
  };

  #go(trail: Choices[]): void {
    // The control that had the focus is about to go.
    if (trail.length !== this.trail.length) this.querySelector('h1')?.focus();
    saveState<SavedState>({ trail: (this.trail = trail) });
    void this.#load();
  }

  async #load(): Promise<void> {
    const choices = this.#choices;
    const isWanted = (): boolean => choices === this.#choices;
    const { sessionId, unit, stack } = choices;
    try {
      const answer = sessionId
        ? { session: await ask('session-cost', { sessionId }) }
        : { costs: await ask('cost-dashboard', { ...filtersOf(choices), unit, stack }) };
      if (!isWanted()) return;
      // Someone who has been away for a month should not open an empty page.
      if (choices === FIRST_CHOICES && answer.costs?.total.requests === 0) return this.#choose({ range: 'all' });
      const filtersBefore = this.shown && JSON.stringify(filtersOf(this.shown.choices));
      if (filtersBefore !== JSON.stringify(filtersOf(choices))) this.work = undefined;
      [this.shown, this.failure] = [{ choices, ...answer }, undefined];
      if (sessionId) return;
      const work = await ask('productivity', { ...filtersOf(choices), limit: BUSIEST_SESSIONS });
      if (isWanted()) this.work = work;
    } catch (error) {
      if (isWanted()) [this.shown, this.failure] = [undefined, messageOf(error)];
    }
  }
}
