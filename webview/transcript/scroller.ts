import { focusWithinPage } from '../shared/focus';
import type { Fold } from './fold';
import { findIn, showMatches } from './highlights';
import type { MessagePage } from './message-page';
import type { Place, Position } from './view-state';

const END_SLACK_PX = 24;
const MARGIN_PX = 12;

/** Moves about a transcript whose pages come and go. */
export class Scroller {
  readonly #main: HTMLElement;
  /** Stays at the end as messages arrive, until the user scrolls up. */
  #isFollowing = false;
  #lastTop = 0;
  #move = 0;
  #revealed: HTMLElement | undefined;

  constructor(main: HTMLElement) {
    this.#main = main;
    main.addEventListener('scroll', () => {
      if (this.isAtEnd && main.scrollTop > this.#lastTop) this.#isFollowing = true;
      else if (!this.isAtEnd && main.scrollTop < this.#lastTop) this.#isFollowing = false;
      this.#lastTop = main.scrollTop;
    });
    // Opening something is reading it, so it must not be scrolled away.
    main.addEventListener('fold-toggled', () => (this.#isFollowing = false));
    new ResizeObserver(() => this.#isFollowing && this.toEnd()).observe(main.firstElementChild as Element);
  }

  get isAtEnd(): boolean {
    return this.#main.scrollHeight - this.#main.scrollTop - this.#main.clientHeight < END_SLACK_PX;
  }

  get position(): Position | undefined {
    const { top } = this.#main.getBoundingClientRect();
    const messages = this.#main.querySelectorAll<HTMLElement>('.messages > lens-page > .message');
    const first = [...messages].find((message) => message.getBoundingClientRect().bottom > top + 2 * MARGIN_PX);
    return first && { messageId: first.dataset.id ?? '', offset: top - first.getBoundingClientRect().top };
  }

  /** The message being read: the top one, or the last one revealed while it is in sight, as it may not reach the top. */
  get currentMessageId(): string | undefined {
    const [own, view] = [this.#revealed?.getBoundingClientRect(), this.#main.getBoundingClientRect()];
    const isInSight = own && own.top > view.top && own.top < view.bottom;
    return isInSight ? this.#revealed?.dataset.id : this.position?.messageId;
  }

  followIfAtEnd(): void {
    this.#isFollowing ||= this.isAtEnd;
  }

  toStart(): void {
    this.#beginMove();
    showMatches([]);
    this.#main.scrollTop = 0;
  }

  toEnd(): void {
    this.#isFollowing = true;
    this.#main.scrollTop = this.#main.scrollHeight;
  }

  async restore({ messageId, offset }: Position): Promise<void> {
    const message = await this.#load(messageId, this.#beginMove());
    if (message) this.#put(message, -offset);
  }

  /** Opens whatever hides the place, and highlights the pattern there. Returns false if the message is not listed. */
  async reveal({ messageId, part, pattern }: Place, takesFocus: boolean = true): Promise<boolean> {
    const move = this.#beginMove();
    const message = await this.#load(messageId, move);
    if (!message) return move !== this.#move;
    const target = message.querySelector(`:scope > [data-part="${Number(part)}"]`) ?? message;
    // First, so that the page counts as near and stays loaded.
    this.#put(target, target === message ? MARGIN_PX : this.#main.clientHeight / 4);
    const fold = target.querySelector<Fold>(':scope > lens-fold');
    await fold?.setOpen(true);
    let found = pattern && findIn(target, pattern);
    if (pattern && !found?.best) {
      await fold?.querySelector<Fold>(':scope > .fold-body > lens-fold')?.setOpen(true);
      found = findIn(target, pattern);
    }
    if (move !== this.#move) return true;
    showMatches(found?.ranges ?? [], found?.best);
    if (found?.best) this.#centre(found.best);
    else this.#put(target, target === message ? MARGIN_PX : this.#main.clientHeight / 4);
    this.#main.querySelector('.revealed')?.classList.remove('revealed');
    if (!found?.best) target.classList.add('revealed');
    this.#revealed = message;
    if (takesFocus) focusWithinPage(message);
    return true;
  }

  #beginMove(): number {
    [this.#isFollowing, this.#revealed] = [false, undefined];
    return ++this.#move;
  }

  async #load(messageId: string, move: number): Promise<HTMLElement | undefined> {
    const page = [...this.#main.querySelectorAll<MessagePage>('.messages > lens-page')].find(({ messageIds }) =>
      messageIds.includes(messageId),
    );
    await page?.load();
    // Folds draw themselves a moment after their page.
    await Promise.all([...(page?.querySelectorAll<Fold>('lens-fold') ?? [])].map((fold) => fold.updateComplete));
    const messages = move === this.#move ? [...(page?.querySelectorAll<HTMLElement>(':scope > .message') ?? [])] : [];
    return messages.find(({ dataset }) => dataset.id === messageId);
  }

  #put(target: Element | Range, fromTop: number): void {
    this.#main.scrollTop += target.getBoundingClientRect().top - this.#main.getBoundingClientRect().top - fromTop;
    this.#lastTop = this.#main.scrollTop;
  }

  #centre(range: Range): void {
    const box = range.startContainer.parentElement?.closest('pre');
    if (box) {
      const [inner, outer] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
      box.scrollTop += inner.top - outer.top - outer.height / 2;
      if (inner.right > outer.right) box.scrollLeft += inner.left - outer.left - outer.width / 2;
    }
    this.#put(range, this.#main.clientHeight / 2);
  }
}
