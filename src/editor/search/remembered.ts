import type * as vscode from 'vscode';
import type { Store } from '../stored/store';
import { isSameSearch } from '../stored/store-file';
import type { Search } from './run-search';

const RECENT_KEY = 'recentSearches';
const RECENT_KEPT = 8;

/** Saved searches, and the last few that led somewhere. */
export class RememberedSearches {
  readonly #store: Store;
  readonly #state: vscode.Memento;

  constructor(store: Store, state: vscode.Memento) {
    this.#store = store;
    this.#state = state;
  }

  get saved(): Search[] {
    return this.#store.searches;
  }

  get recent(): Search[] {
    return this.#state.get<Search[]>(RECENT_KEY, []).filter((search) => !this.isSaved(search));
  }

  isSaved(search: Search): boolean {
    return this.saved.some((own) => isSameSearch(own, search));
  }

  save(search: Search): Promise<void> {
    return this.#store.setSaved(search, true);
  }

  noteUse(search: Search): void {
    void this.#state.update(
      RECENT_KEY,
      [search, ...this.recent.filter((own) => !isSameSearch(own, search))].slice(0, RECENT_KEPT),
    );
  }

  async forget(search: Search): Promise<void> {
    await this.#state.update(
      RECENT_KEY,
      this.recent.filter((own) => !isSameSearch(own, search)),
    );
    if (this.isSaved(search)) await this.#store.setSaved(search, false);
  }
}
