import { unwatchFile, watchFile } from 'node:fs';
import * as vscode from 'vscode';
import { distinct } from '../../shared/collections';
import { showFailure } from '../commands';
import {
  type Annotation,
  changeStore,
  isSameSearch,
  nothingStored,
  readStore,
  type SavedSearch,
  type Stored,
} from './store-file';

/** The stored file as this window sees it, following what other windows write. */
export class Store {
  readonly #path: string;
  readonly #changed = new vscode.EventEmitter<void>();
  #stored = nothingStored();
  readonly onDidChange = this.#changed.event;

  constructor(folder: vscode.Uri) {
    this.#path = vscode.Uri.joinPath(folder, 'annotations.json').fsPath;
    watchFile(this.#path, { interval: 1000, persistent: false }, this.#reload);
    this.#reload();
  }

  get searches(): SavedSearch[] {
    return this.#stored.searches;
  }

  get tags(): string[] {
    return distinct(Object.values(this.#stored.sessions).flatMap(({ tags }) => tags ?? [])).sort();
  }

  annotationOf(sessionId: string): Annotation {
    return (Object.hasOwn(this.#stored.sessions, sessionId) && this.#stored.sessions[sessionId]) || {};
  }

  /** An undefined field is removed. */
  async annotate(sessionId: string, changes: Annotation): Promise<void> {
    const change = (stored: Stored): void => {
      stored.sessions = { ...stored.sessions, [sessionId]: { ...stored.sessions[sessionId], ...changes } };
      if (JSON.stringify(stored.sessions[sessionId]) === '{}') delete stored.sessions[sessionId];
    };
    this.#set(await changeStore(this.#path, change));
  }

  async setSaved(search: SavedSearch, isSaved: boolean): Promise<void> {
    const change = (stored: Stored): void => {
      const others = stored.searches.filter((own) => !isSameSearch(own, search));
      stored.searches = isSaved ? [search, ...others] : others;
    };
    this.#set(await changeStore(this.#path, change));
  }

  dispose(): void {
    unwatchFile(this.#path, this.#reload);
    this.#changed.dispose();
  }

  readonly #reload = (): void => void readStore(this.#path).then((stored) => this.#set(stored), showFailure);

  #set(stored: Stored): void {
    this.#stored = stored;
    this.#changed.fire();
  }
}
