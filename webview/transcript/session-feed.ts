import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { Answer } from '../../src/queries/catalogue';
import { Refresher } from '../../src/shared/refresher';
import { isRefusal, messageOf } from '../shared/host';
import { ask } from './connection';

export type Outline = Answer<'transcript-outline'> & { messageIds: string[] };

/** One session's outline, kept current while its element is on the page. */
export class SessionFeed implements ReactiveController {
  outline: Outline | undefined;
  failure: string | undefined;
  readonly #element: ReactiveControllerHost;
  readonly #onRevision: () => void;
  readonly #refresher = new Refresher(() => this.#refresh());
  #sessionId = '';

  constructor(element: ReactiveControllerHost, onRevision: () => void = () => {}) {
    this.#element = element;
    this.#onRevision = onRevision;
    element.addController(this);
  }

  follow(sessionId: string): Promise<void> {
    [this.#sessionId, this.outline, this.failure] = [sessionId, undefined, undefined];
    return this.#refresh();
  }

  hostConnected(): void {
    addEventListener('history-changed', this.#request);
  }

  hostDisconnected(): void {
    removeEventListener('history-changed', this.#request);
  }

  readonly #request = (): void => this.#refresher.request();

  async #refresh(): Promise<void> {
    const [sessionId, known] = [this.#sessionId, this.outline];
    try {
      const answer = await ask('transcript-outline', { sessionId, knownRevision: known?.revision });
      if (sessionId !== this.#sessionId) return;
      [this.outline, this.failure] = [
        { ...answer, messageIds: answer.messageIds ?? known?.messageIds ?? [] },
        undefined,
      ];
      if (answer.messageIds) this.#onRevision();
    } catch (error) {
      if (sessionId !== this.#sessionId) return;
      this.failure = messageOf(error);
      // What was read stays on show through a passing failure, but not once the session is gone.
      if (isRefusal(error)) this.outline = undefined;
    }
    this.#element.requestUpdate();
  }
}
