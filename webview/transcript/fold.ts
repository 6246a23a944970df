import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { icon, notices, PageElement } from '../shared/element';
import { messageOf } from '../shared/host';

/** A row that opens. Its body is made, and fetched if need be, only while it is open. */
@customElement('lens-fold')
export class Fold extends PageElement {
  @property({ attribute: false }) key = '';
  @property({ attribute: false }) folds = new Map<string, boolean>();
  @property({ attribute: false }) opensAtFirst = false;
  @property({ attribute: false }) heading: unknown;
  @property({ attribute: false }) body: () => unknown = () => nothing;
  @state() private content: unknown;
  #filled: Promise<void> = Promise.resolve();

  get isOpen(): boolean {
    return this.folds.get(this.key) ?? this.opensAtFirst;
  }

  /** Resolves once the body shows. */
  async setOpen(isOpen: boolean): Promise<void> {
    if (isOpen !== this.isOpen) {
      this.folds.set(this.key, isOpen);
      this.#fill();
      this.requestUpdate();
      this.dispatchEvent(new Event('fold-toggled', { bubbles: true }));
    }
    await this.updateComplete;
    await this.#filled;
    await this.updateComplete;
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('body')) this.#fill();
  }

  protected override render(): TemplateResult {
    const { isOpen } = this;
    return html`<button class="fold-heading" aria-expanded=${isOpen} @click=${() => this.setOpen(!isOpen)}>
        ${icon(isOpen ? 'chevron-down' : 'chevron-right')}${this.heading}
      </button>
      ${isOpen ? html`<div class="fold-body">${this.content}</div>` : nothing}`;
  }

  #fill(): void {
    const { body } = this;
    const content = this.isOpen ? body() : undefined;
    if (!(content instanceof Promise)) return void (this.content = content);
    const show = (late: unknown): void => void (body === this.body && (this.content = late));
    this.#filled = content.then(show, (error) => show(notices('error', [messageOf(error)])));
  }
}

export type FoldOptions = Pick<Fold, 'key' | 'folds' | 'heading' | 'body'> & { opensAtFirst?: boolean };

export function fold({ key, folds, heading, body, opensAtFirst = false }: FoldOptions): TemplateResult {
  return html`<lens-fold
    .key=${key}
    .folds=${folds}
    .heading=${heading}
    .body=${body}
    .opensAtFirst=${opensAtFirst}
  ></lens-fold>`;
}
