import { html, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { formatCount } from '../../src/shared/format';
import { exactPattern } from '../../src/shared/matching';
import { Refresher } from '../../src/shared/refresher';
import { PageElement } from '../shared/element';
import { messageOf } from '../shared/host';
import { iconButton, textField } from '../shared/toolkit';
import { ask } from './connection';
import { showMatches } from './highlights';
import type { Place } from './view-state';

/** Finds text in the whole session, loaded or not, and steps through the parts that have it. */
@customElement('lens-find')
export class FindBar extends PageElement {
  @property({ attribute: false }) sessionId = '';
  @property({ attribute: false }) reveal: (place: Place) => unknown = () => {};
  @property({ attribute: false }) close: () => unknown = () => {};
  @state() private found: { text: string; matches: Place[]; failure?: string } | undefined;
  @state() private index = 0;
  readonly #finder = new Refresher(() => this.#find());
  #text = '';

  override focus(): void {
    this.querySelector<HTMLElement>('vscode-text-field')?.focus();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#finder.dispose();
    showMatches([]);
  }

  protected override render(): TemplateResult {
    const { matches, failure } = this.found ?? {};
    const count =
      matches &&
      (matches.length > 0 ? `${formatCount(this.index + 1)} of ${formatCount(matches.length)}` : 'No results');
    const type = (text: string): void => {
      this.#text = text;
      this.#finder.requestNow();
    };
    return html`${textField('Find in this session', type, (event) => this.#press(event))}
      <span class="count" role="status">${failure ?? count}</span>
      ${iconButton('arrow-up', 'Previous Match (Shift+Enter)', () => this.#step(-1))}
      ${iconButton('arrow-down', 'Next Match (Enter)', () => this.#step(1))}
      ${iconButton('close', 'Close (Escape)', this.close)}`;
  }

  #press(event: KeyboardEvent): void {
    if (event.key === 'Enter' && !event.isComposing) this.#step(event.shiftKey ? -1 : 1);
    else if (event.key === 'Escape') this.close();
  }

  async #find(): Promise<void> {
    const text = this.#text;
    const found = text
      ? await ask('find-in-session', { sessionId: this.sessionId, text }).catch((error) => ({
          matches: [],
          failure: messageOf(error),
        }))
      : undefined;
    if (text !== this.#text || !this.isConnected) return;
    [this.found, this.index] = [found && { ...found, text }, 0];
    this.#step(0);
  }

  #step(by: number): void {
    const { matches = [], text = '' } = this.found ?? {};
    if (matches.length === 0) return showMatches([]);
    this.index = (this.index + by + matches.length) % matches.length;
    this.reveal({ ...(matches[this.index] as Place), pattern: exactPattern(text, 'i') });
  }
}
