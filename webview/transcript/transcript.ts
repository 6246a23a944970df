import { html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { Answer } from '../../src/queries/catalogue';
import type { Turn } from '../../src/queries/transcript/summary';
import type { SessionLink } from '../../src/shared/links';
import type { TranscriptStatus } from '../../src/shared/pages';
import { Refresher } from '../../src/shared/refresher';
import { notices, PageElement } from '../shared/element';
import { messageOf, savedState, saveState } from '../shared/host';
import { button } from '../shared/toolkit';
import { ask, host } from './connection';
import type { FindBar } from './find-bar';
import { messagePages } from './message-page';
import { outline } from './outline';
import { Scroller } from './scroller';
import { SessionFeed } from './session-feed';
import { summaryCard } from './summary-card';
import { toolbar } from './toolbar';
import type { Filter, Place, SavedState, Scope } from './view-state';

/** Below this the outline covers the messages. The style sheet has the same width. */
const isNarrow = (): boolean => innerWidth < 860;
const NO_MESSAGES: string[] = [];
const POSITION_REST_MS = 100;

@customElement('lens-transcript')
export class Transcript extends PageElement {
  @state() private status: TranscriptStatus = { isPreview: false, tags: [] };
  @state() private scope: Scope = { sessionId: '', directory: '', filter: 'all', folds: new Map() };
  @state() private summary: Answer<'session-summary'> | undefined;
  @state() private failure: string | undefined;
  @state() private currentTurn: Turn | undefined;
  @state() private showsOutline = !isNarrow() && (savedState<SavedState>().showsOutline ?? true);
  @state() private isFinding = false;
  @state() private hasUnseen = false;
  readonly #feed = new SessionFeed(this, (isFirst) => isFirst || this.#noteNewMessages());
  readonly #summarizer = new Refresher(() => this.#summarize(), 500);
  readonly #positionKeeper = new Refresher(() => Promise.resolve(this.#notePosition()), POSITION_REST_MS);
  #scroller!: Scroller;
  #file: string | undefined;

  protected override firstUpdated(): void {
    this.#scroller = new Scroller(this.querySelector('main') as HTMLElement);
    addEventListener('show-link', ({ detail }) => void this.#show(detail));
    addEventListener('status-changed', ({ detail }) => this.#setStatus(detail));
    addEventListener('keydown', (event) => this.#press(event), { capture: true });
    this.addEventListener('fold-toggled', () => saveState<SavedState>({ folds: [...this.scope.folds] }));
    this.addEventListener('click', ({ target }) => {
      const code = (target as Element).closest('.code > .copy')?.previousElementSibling;
      if (code) void host.copy(code.textContent.replace(/\n$/, ''));
    });
    void host.start().then(({ link, isNew, status }) => {
      this.#setStatus(status);
      return this.#show(link, isNew ? undefined : savedState<SavedState>());
    });
  }

  protected override render(): TemplateResult {
    const { scope, summary, status } = this;
    const { outline: loaded, failure } = this.#feed;
    const ids = (scope.filter === 'all' ? loaded?.messageIds : summary?.messageIds[scope.filter]) ?? NO_MESSAGES;
    const isEmpty = loaded && ids.length === 0 && (scope.filter === 'all' || summary);
    const reveal = (place: Place): unknown => this.#reveal(place);
    return html`<header>
        ${toolbar({
          title: this.#title,
          session: loaded?.session,
          parent: loaded?.parent,
          status,
          filter: scope.filter,
          showsOutline: this.showsOutline,
          setFilter: (filter) => this.#setFilter(filter),
          toggleOutline: () => saveState<SavedState>({ showsOutline: (this.showsOutline = !this.showsOutline) }),
          find: () => this.#find(),
        })}
        ${
          this.isFinding
            ? html`<lens-find
                .sessionId=${scope.sessionId}
                .reveal=${(place: Place) => this.#reveal(place, false)}
                .close=${() => this.#stopFinding()}
              ></lens-find>`
            : nothing
        }
      </header>
      <div class="panes">
        ${this.showsOutline ? outline((loaded && summary?.turns) ?? [], this.currentTurn, reveal) : nothing}
        <main tabindex="0" @scroll=${() => this.#positionKeeper.request()}>
          <div class="column">
            ${notices('error', [failure ?? this.failure])} ${notices('warning', (summary ?? loaded)?.warnings ?? [])}
            ${loaded && summary && loaded.messageIds.length > 0 ? summaryCard(summary, scope, status.note, reveal) : nothing}
            <div class="messages">
              ${loaded ? keyed(scope.sessionId, messagePages(scope, ids, loaded.revision)) : nothing}
            </div>
            ${isEmpty ? html`<p class="empty muted">This session has no ${scope.filter === 'all' ? 'messages' : scope.filter === 'tools' ? 'tool calls' : scope.filter}.</p>` : nothing}
          </div>
          ${this.hasUnseen ? html`<div class="unseen-messages">${button('Show New Messages', () => this.#scroller.toEnd(), 'primary')}</div>` : nothing}
        </main>
      </div>`;
  }

  protected override updated(): void {
    if (this.#feed.outline && document.title !== this.#title) void host.setTitle((document.title = this.#title));
  }

  get #title(): string {
    const session = this.#feed.outline?.session;
    return (session?.untitled && this.summary?.turns[0]?.prompt) || (session?.title ?? 'Session');
  }

  #setStatus(status: TranscriptStatus): void {
    this.status = status;
    saveState<SavedState>({ isPreview: status.isPreview });
  }

  async #show(
    { sessionId, file, messageId, part, pattern }: SessionLink,
    saved: Partial<SavedState> = {},
  ): Promise<void> {
    if (sessionId !== this.scope.sessionId || file !== this.#file) {
      const { filter = 'all', folds = [], position } = saved;
      saveState<SavedState>({ link: { sessionId, file }, filter, folds, position });
      this.scope = { sessionId, directory: '', filter, folds: new Map(folds) };
      [this.#file, this.summary, this.failure, this.isFinding, this.hasUnseen] = [
        file,
        undefined,
        undefined,
        false,
        false,
      ];
      this.#scroller.toStart();
      await this.#feed.follow(sessionId);
      if (sessionId !== this.scope.sessionId || !this.#feed.outline) return;
      this.scope = { ...this.scope, directory: this.#feed.outline.session.directory };
      await this.updateComplete;
      // The summary reads the whole session, so the first messages are asked for ahead of it.
      const isOnScreen =
        saved.link || messageId
          ? undefined
          : this.querySelector<HTMLElement & { load(): Promise<void> }>('lens-page')?.load();
      const summarized = Promise.resolve(isOnScreen).then(() => this.#summarize());
      if (position && filter !== 'all') await summarized.then(() => this.updateComplete);
      if (position) return this.#scroller.restore(position);
    }
    if (messageId && !saved.link) await this.#reveal({ messageId, part, pattern });
    else this.querySelector('main')?.focus();
  }

  async #summarize(): Promise<void> {
    const { sessionId } = this.scope;
    try {
      const summary = await ask('session-summary', { sessionId });
      if (sessionId === this.scope.sessionId) [this.summary, this.failure] = [summary, undefined];
      this.#positionKeeper.request();
    } catch (error) {
      if (sessionId === this.scope.sessionId) this.failure = messageOf(error);
    }
  }

  #noteNewMessages(): void {
    this.#scroller.followIfAtEnd();
    this.hasUnseen = !this.#scroller.isAtEnd;
    this.#summarizer.request();
  }

  #notePosition(): void {
    const { position, isAtEnd } = this.#scroller;
    if (isAtEnd) this.hasUnseen = false;
    if (!position) return;
    saveState<SavedState>({ position: this.querySelector('main')?.scrollTop ? position : undefined });
    const ids = this.#feed.outline?.messageIds ?? [];
    const passed = new Set(ids.slice(0, ids.indexOf(position.messageId) + 1));
    this.currentTurn = this.summary?.turns.findLast(({ messageId }) => passed.has(messageId));
    void this.updateComplete.then(() =>
      this.querySelector('nav:not(:hover) [aria-current=true]')?.scrollIntoView({ block: 'nearest' }),
    );
  }

  #setFilter(filter: Filter): void {
    this.scope = { ...this.scope, filter };
    saveState<SavedState>({ filter });
    this.#scroller.toStart();
  }

  async #reveal(place: Place, takesFocus?: boolean): Promise<void> {
    if (isNarrow()) this.showsOutline = false;
    if (this.scope.filter !== 'all') this.#setFilter('all');
    await this.updateComplete;
    this.failure = (await this.#scroller.reveal(place, takesFocus)) ? undefined : 'That message no longer exists.';
  }

  async #find(): Promise<void> {
    this.isFinding = true;
    await this.updateComplete;
    const bar = this.querySelector<FindBar>('lens-find');
    await bar?.updateComplete;
    requestAnimationFrame(() => bar?.focus());
  }

  #stopFinding(): void {
    this.isFinding = false;
    this.querySelector('main')?.focus();
  }

  #press(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey || event.key.toLowerCase() !== 'f') return;
    event.preventDefault();
    void this.#find();
  }
}
