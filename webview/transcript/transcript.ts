import { html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { Answer } from '../../src/queries/catalogue';
import type { Turn } from '../../src/queries/transcript/summary';
import type { SessionLink } from '../../src/shared/links';
import type { TranscriptStatus } from '../../src/shared/pages';
import { Refresher } from '../../src/shared/refresher';
import { notices, PageElement } from '../shared/element';
import { focusWithinPage } from '../shared/focus';
import { messageOf, savedState, saveState } from '../shared/host';
import { button } from '../shared/toolkit';
import { ask, host } from './connection';
import type { FindBar } from './find-bar';
import { type MessagePage, messagePages } from './message-page';
import { outline } from './outline';
import { Scroller } from './scroller';
import { SessionFeed } from './session-feed';
import { summaryCard } from './summary-card';
import { toolbar } from './toolbar';
import type { Filter, Place, SavedState, Scope } from './view-state';

/** Below this the outline covers the messages. The style sheet has the same width. */
const NARROW = matchMedia('(width < 860px)');
const outlineFits = (): boolean => !NARROW.matches && (savedState<SavedState>().showsOutline ?? true);
const NO_MESSAGES: string[] = [];
const POSITION_REST_MS = 100;
const SHORT_SESSION_MESSAGES = 150;

@customElement('lens-transcript')
export class Transcript extends PageElement {
  @state() private status: TranscriptStatus = { isPreview: false, tags: [] };
  @state() private scope: Scope = { sessionId: '', directory: '', filter: 'all', folds: new Map() };
  @state() private summary: Answer<'session-summary'> | undefined;
  @state() private failure: string | undefined;
  @state() private currentTurn: Turn | undefined;
  @state() private showsOutline = outlineFits();
  @state() private isReady = false;
  @state() private isFinding = false;
  @state() private hasUnseen = false;
  readonly #feed = new SessionFeed(this, () => this.isReady && this.#noteNewMessages());
  readonly #summarizer = new Refresher(() => this.#summarize(), 500);
  readonly #positionKeeper = new Refresher(() => Promise.resolve(this.#notePosition()), POSITION_REST_MS);
  #scroller!: Scroller;
  #file: string | undefined;

  protected override firstUpdated(): void {
    this.#scroller = new Scroller(this.querySelector('main') as HTMLElement);
    NARROW.addEventListener('change', () => (this.showsOutline = outlineFits()));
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
    const { failure } = this.#feed;
    const loaded = this.isReady ? this.#feed.outline : undefined;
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
            ${loaded?.messageIds.length ? summaryCard(summary, scope, status.note, reveal) : nothing}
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
    if (sessionId !== this.scope.sessionId || file !== this.#file) await this.#switchTo(sessionId, file, saved);
    if (sessionId !== this.scope.sessionId || !this.#feed.outline) return;
    if (saved.position) await this.#scroller.restore(saved.position);
    else if (messageId && !saved.link) await this.#reveal({ messageId, part, pattern });
    else await this.querySelector<MessagePage>('lens-page')?.load();
    if (!messageId) focusWithinPage(this.querySelector('main'));
    if (!this.summary) this.#summarizer.requestNow();
  }

  async #switchTo(
    sessionId: string,
    file: string | undefined,
    { filter = 'all', folds = [], position }: Partial<SavedState>,
  ): Promise<void> {
    saveState<SavedState>({ link: { sessionId, file }, filter, folds, position });
    this.scope = { sessionId, directory: '', filter, folds: new Map(folds) };
    [this.#file, this.summary, this.failure] = [file, undefined, undefined];
    [this.isReady, this.isFinding, this.hasUnseen] = [false, false, false];
    this.#scroller.toStart();
    await this.#feed.follow(sessionId);
    const loaded = this.#feed.outline;
    // The summary reads the whole session. A long one shows its messages first, though the card then pushes them down.
    if (loaded && (loaded.messageIds.length <= SHORT_SESSION_MESSAGES || filter !== 'all')) await this.#summarize();
    if (sessionId !== this.scope.sessionId) return;
    const { directory = '', parentId } = loaded?.session ?? {};
    [this.scope, this.isReady] = [{ ...this.scope, directory, isSubagent: Boolean(parentId) }, true];
    await this.updateComplete;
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
    const { position, isAtEnd, currentMessageId = '' } = this.#scroller;
    if (isAtEnd) this.hasUnseen = false;
    if (!position) return;
    saveState<SavedState>({ position: this.querySelector('main')?.scrollTop ? position : undefined });
    const ids = this.#feed.outline?.messageIds ?? [];
    const passed = new Set(ids.slice(0, ids.indexOf(currentMessageId) + 1));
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
    if (NARROW.matches) this.showsOutline = false;
    if (this.scope.filter !== 'all') this.#setFilter('all');
    await this.updateComplete;
    this.failure = (await this.#scroller.reveal(place, takesFocus)) ? undefined : 'That message no longer exists.';
    this.#positionKeeper.request();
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
