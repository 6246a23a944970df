import { html, nothing, type PropertyValues } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { PagedMessage } from '../../src/queries/transcript/pages';
import { notices, PageElement } from '../shared/element';
import { messageOf } from '../shared/host';
import { ask } from './connection';
import { renderMessage } from './message';
import type { Scope } from './view-state';

const PAGE_MESSAGES = 20;
const ESTIMATED_MESSAGE_PX = 110;
const NEAR_PX = 1200;

/** A run of messages. Far from the window it is only an empty box of about the right height. */
@customElement('lens-page')
export class MessagePage extends PageElement {
  @property({ attribute: false }) scope!: Scope;
  @property({ attribute: false }) messageIds: string[] = [];
  @property({ attribute: false }) revision = '';
  @state() private messages: { message: PagedMessage; json: string }[] | undefined;
  @state() private failure: string | undefined;
  #observer: IntersectionObserver | undefined;
  #load: { key: string; done: Promise<void> } | undefined;
  #measuredHeight: number | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    const follow = (entries: IntersectionObserverEntry[]): void => {
      if (entries.at(-1)?.isIntersecting) void this.load();
      else if (this.messages) this.#unload();
    };
    this.#observer = new IntersectionObserver(follow, { root: this.closest('main'), rootMargin: `${NEAR_PX}px 0px` });
    this.#observer.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#observer?.disconnect();
  }

  /** Resolves once the messages show. */
  async load(): Promise<void> {
    const key = `${this.revision} ${this.messageIds.join()}`;
    if (this.#load?.key !== key) this.#load = { key, done: this.#fetch(key) };
    await this.#load.done;
    await this.updateComplete;
  }

  protected override willUpdate(changed: PropertyValues): void {
    if ((this.#load ?? this.failure) && (changed.has('revision') || changed.has('messageIds'))) void this.load();
    this.style.height =
      this.messages || this.failure ? '' : `${this.#measuredHeight ?? this.messageIds.length * ESTIMATED_MESSAGE_PX}px`;
    this.classList.toggle('unloaded', !this.messages);
  }

  protected override render(): unknown {
    // Only a message that changed is drawn again, so that a selection in the others survives.
    const messages = repeat(
      this.messages ?? [],
      ({ message }) => message.id,
      ({ message, json }) => guard([json, this.scope], () => renderMessage(this.scope, message)),
    );
    return html`${messages}${this.failure ? notices('error', [this.failure]) : nothing}`;
  }

  async #fetch(key: string): Promise<void> {
    try {
      const { messages } = await ask('transcript-page', {
        sessionId: this.scope.sessionId,
        messageIds: this.messageIds,
      });
      if (this.#load?.key !== key) return;
      [this.messages, this.failure] = [
        messages.map((message) => ({ message, json: JSON.stringify(message) })),
        undefined,
      ];
    } catch (error) {
      if (this.#load?.key === key) [this.#load, this.failure] = [undefined, messageOf(error)];
    }
  }

  #unload(): void {
    if (this.contains(document.activeElement)) return;
    this.#measuredHeight = this.getBoundingClientRect().height;
    [this.#load, this.messages] = [undefined, undefined];
  }
}

export function messagePages(scope: Scope, messageIds: string[], revision: string): unknown {
  const pages = Array.from({ length: Math.ceil(messageIds.length / PAGE_MESSAGES) }, (_, index) =>
    messageIds.slice(index * PAGE_MESSAGES, (index + 1) * PAGE_MESSAGES),
  );
  return guard([scope, messageIds, revision], () =>
    repeat(
      pages,
      ([first]) => `${scope.filter} ${first}`,
      (ids) => html`<lens-page .scope=${scope} .messageIds=${ids} .revision=${revision}></lens-page>`,
    ),
  );
}
