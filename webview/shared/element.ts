import { html, LitElement, type TemplateResult } from 'lit';

/** Renders into the page itself, where one style sheet, the icon font and text highlights all reach. */
export class PageElement extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }
}

export function icon(name: string): TemplateResult {
  return html`<span class="codicon codicon-${name}" aria-hidden="true"></span>`;
}

/** Looks like a link, and runs in the page. */
export function link(content: unknown, run: () => unknown): TemplateResult {
  return html`<button class="link" @click=${run}>${content}</button>`;
}

export function notices(kind: 'warning' | 'error', texts: (string | undefined)[]): TemplateResult[] {
  return [...new Set(texts)].flatMap((text) =>
    text
      ? html`<p class="notice ${kind}" role=${kind === 'error' ? 'alert' : 'status'}>
          ${icon(kind)}<span>${text}</span>
        </p>`
      : [],
  );
}

export function joined(...pieces: unknown[]): unknown[] {
  return pieces.filter(Boolean).flatMap((piece, index) => (index > 0 ? [' · ', piece] : [piece]));
}
