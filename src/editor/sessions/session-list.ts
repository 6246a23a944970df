import * as vscode from 'vscode';
import type { BrowsedSession, Place } from '../../queries/sessions/browse-sessions';
import type { Facts } from '../../queries/sessions/session-facts';
import { distinct } from '../../shared/collections';
import { IN_BACKGROUND, Refresher } from '../../shared/refresher';
import { isCancellation } from '../commands';
import type { History } from '../history';
import { Latest } from '../waiting';

const FIGURES_REST_MS = 500;
const DRAWING_MS = 200;

/** The sessions in scope. The rows come straight from history; their costs and facts follow from the cache. */
export class SessionList {
  /** Undefined until the first answer. */
  sessions: BrowsedSession[] | undefined;
  total = 0;
  places: Place[] = [];
  costs = new Map<string, number>();
  facts = new Map<string, Facts>();
  failure: string | undefined;
  readonly #history: History;
  readonly #warnings = new Map<string, string[]>();
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #scope = new Latest();
  readonly #listener: vscode.Disposable;
  #signal = this.#scope.next();
  #folders: string[] | undefined;
  #revision: string | undefined;
  #isShown = false;
  #isStale = true;
  readonly onDidChange = this.#changed.event;

  readonly #rows = new Refresher(() =>
    this.#load('rows', async (signal) => {
      const question = { folders: this.#folders, knownRevision: this.#revision };
      const answer = await this.#history.ask('browse-sessions', question, { signal });
      ({
        sessions: this.sessions = this.sessions,
        total: this.total,
        places: this.places,
        revision: this.#revision,
      } = answer);
      // The rows are drawn first, since the figures may need every core for an index.
      const isNews = answer.sessions?.some(({ id }) => !this.facts.has(id));
      const request = (): void => (isNews ? this.#figures.requestNow() : this.#figures.request());
      if (answer.total > 0) setTimeout(request, this.costs.size > 0 ? 0 : DRAWING_MS);
      return { ...answer, isSame: !answer.sessions };
    }),
  );

  readonly #figures = new Refresher(
    async () => {
      await this.#load(
        'costs',
        async (signal) => ({ costs: this.costs } = await this.#history.ask('session-costs', {}, { signal })),
      );
      const question = { folders: this.#folders };
      await this.#load(
        'facts',
        async (signal) => ({ facts: this.facts } = await this.#history.ask('session-facts', question, { signal })),
      );
    },
    FIGURES_REST_MS,
    IN_BACKGROUND,
  );

  constructor(history: History) {
    this.#history = history;
    this.#listener = history.onDidChange(() => {
      if (this.#isShown) this.#rows.request();
      else this.#isStale = true;
    });
  }

  get warnings(): string[] {
    return distinct([...this.#warnings.values()].flat());
  }

  /** Nothing is read for a hidden view. */
  setShown(isShown: boolean): void {
    this.#isShown = isShown;
    if (!isShown || !this.#isStale) return;
    this.#isStale = false;
    this.#rows.requestNow();
  }

  /** With no folders, every project. */
  setScope(folders: string[] | undefined): void {
    [this.#folders, this.#revision] = [folders, undefined];
    this.#signal = this.#scope.next();
    this.#warnings.clear();
    this.#isStale = true;
    this.setShown(this.#isShown);
  }

  dispose(): void {
    for (const owned of [this.#scope, this.#rows, this.#figures, this.#changed, this.#listener]) owned.dispose();
  }

  async #load(
    name: string,
    load: (signal: AbortSignal) => Promise<{ warnings: string[]; isSame?: boolean }>,
  ): Promise<void> {
    try {
      const { warnings, isSame } = await load(this.#signal);
      if (isSame && !this.failure && String(warnings) === String(this.#warnings.get(name))) return;
      this.#warnings.set(name, warnings);
      if (name === 'rows') this.failure = undefined;
    } catch (error) {
      if (isCancellation(error)) return;
      if (name === 'rows') this.failure = (error as Error).message;
      else this.#warnings.set(name, this.total > 0 ? [(error as Error).message] : []);
    }
    this.#changed.fire();
  }
}
