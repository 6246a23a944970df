import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { Turn } from '../../src/queries/transcript/summary';
import { formatCost } from '../../src/shared/format';
import { icon, joined } from '../shared/element';

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

/** The list is one tab stop, and the arrow keys move within it. */
function moveFocus(event: KeyboardEvent): void {
  const step = STEPS[event.key];
  if (step === undefined) return;
  event.preventDefault();
  const buttons = [...(event.currentTarget as Element).querySelectorAll('button')];
  buttons[
    Math.max(0, Math.min(buttons.length - 1, buttons.indexOf(event.target as HTMLButtonElement) + step))
  ]?.focus();
}

export function outline(turns: Turn[], current: Turn | undefined, reveal: (turn: Turn) => unknown): TemplateResult {
  const tabStop = current ?? turns[0];
  const item = (turn: Turn, index: number): TemplateResult =>
    html`<li>
      <button
        aria-current=${turn === current}
        tabindex=${turn === tabStop ? 0 : -1}
        title=${turn.prompt}
        @click=${() => reveal(turn)}
      >
        <span class="number muted">${index + 1}</span>
        <span class="clipped" dir="auto">${turn.prompt || 'No text'}</span>
        <span class="account muted">
          ${turn.failed ? html`<span class="bad">${icon('error')}</span>` : nothing}
          ${joined(turn.undone && 'undone', turn.inherited && 'inherited', turn.account, turn.cost > 0 && formatCost(turn.cost))}
        </span>
      </button>
    </li>`;
  return html`<nav aria-label="Turns">
    <ol @keydown=${moveFocus}>
      ${turns.map((turn, index) => guard([turn, turn === current, turn === tabStop], () => item(turn, index)))}
    </ol>
  </nav>`;
}
