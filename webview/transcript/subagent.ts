import type { PropertyValues } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { notices, PageElement } from '../shared/element';
import { messagePages } from './message-page';
import { SessionFeed } from './session-feed';
import type { Scope } from './view-state';

/** A subagent's transcript, inside the call that started it. */
@customElement('lens-subagent')
export class Subagent extends PageElement {
  @property({ attribute: false }) sessionId = '';
  @property({ attribute: false }) folds = new Map<string, boolean>();
  readonly #feed = new SessionFeed(this);
  #scope: Scope | undefined;

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has('sessionId')) return;
    this.#scope = undefined;
    void this.#feed.follow(this.sessionId);
  }

  protected override render(): unknown {
    const { outline, failure } = this.#feed;
    if (!outline) return notices('warning', [failure]);
    this.#scope ??= {
      sessionId: this.sessionId,
      directory: outline.session.directory,
      isSubagent: true,
      filter: 'all',
      folds: this.folds,
    };
    return messagePages(this.#scope, outline.messageIds, outline.revision);
  }
}
