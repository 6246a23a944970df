import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { Summary } from '../../src/queries/transcript/summary';
import { icon, PageElement } from '../shared/element';
import { ask } from './connection';

type Subagent = Summary['subagents'][number];

/** It takes a read of the whole subagent, so the parent's own messages load first. */
const DELAY_MS = 500;

/** How a subagent's last turn went, which its call does not say: that completes even if the work failed. */
@customElement('lens-subagent-outcome')
export class SubagentOutcome extends PageElement {
  /** A new object with each summary of the parent. */
  @property({ attribute: false }) subagent!: Subagent;
  @state() private summary: Summary | undefined;
  #timer: number | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#timer);
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has('subagent')) return;
    if (this.summary?.session.id !== this.subagent.id) this.summary = undefined;
    else if (!this.summary.unfinished && this.summary.cost === this.subagent.cost) return;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => void this.#load(), DELAY_MS);
  }

  protected override render(): TemplateResult | typeof nothing {
    const turn = this.summary?.turns.at(-1);
    if (!turn) return nothing;
    const { failed, account } = turn;
    return html`<span class=${failed ? 'bad' : 'muted'}>${failed ? icon('error') : '·'} ${account}</span>`;
  }

  async #load(): Promise<void> {
    const sessionId = this.subagent.id;
    // The parent's summary already warns of a subagent that cannot be read.
    const summary = await ask('session-summary', { sessionId }).catch(() => undefined);
    if (sessionId === this.subagent.id) this.summary = summary;
  }
}

export function subagentOutcome(subagent: Subagent): TemplateResult {
  return html`<lens-subagent-outcome .subagent=${subagent}></lens-subagent-outcome>`;
}
