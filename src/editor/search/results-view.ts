import * as vscode from 'vscode';
import { formatCount, oneLine, plural } from '../../shared/format';
import { Refresher } from '../../shared/refresher';
import { isCancellation, registerCommands, runCommand, setContext } from '../commands';
import type { History } from '../history';
import { asLabel } from '../text';
import { Latest } from '../waiting';
import { isMeaningOn, withMeaning } from './meaning';
import { type ResultItem, resultItems } from './result-items';
import { type Found, runSearch, type Search } from './run-search';

const VIEW_ID = 'sessionLens.results';
const MAX_HITS = 1000;
const MAX_SIMILAR = 20;
const REST_MS = 1500;

interface Inquiry {
  subject: string;
  whenEmpty?: string;
  /** Cheap enough to repeat whenever history changes. */
  isLive: boolean;
  run(signal: AbortSignal, onFound: (found: Found) => void): Promise<Found>;
}

/** The results of one search, as a tree that stays while they are looked through. */
export class ResultsView {
  readonly #history: History;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #view: vscode.TreeView<ResultItem>;
  readonly #latest = new Latest();
  readonly #again = new Refresher(() => this.#refresh(), REST_MS);
  readonly #owned: vscode.Disposable[];
  #inquiry: Inquiry | undefined;
  #found: Found = { hits: [], warnings: [] };
  #items: ResultItem[] = [];
  #running: Promise<void> = Promise.resolve();

  constructor(history: History) {
    this.#history = history;
    const treeDataProvider: vscode.TreeDataProvider<ResultItem> = {
      onDidChangeTreeData: this.#changed.event,
      getTreeItem: (item) => item,
      getChildren: (item) => (item ? item.children : this.#items),
    };
    this.#view = vscode.window.createTreeView(VIEW_ID, { treeDataProvider, showCollapseAll: true });
    this.#owned = [
      history.onDidSwitch(() => this.#clear()),
      history.onDidChange(() => this.#again.request()),
      this.#view.onDidChangeVisibility(() => this.#again.request()),
      registerCommands({ clearResults: () => this.#clear(), stopSearch: () => this.#latest.dispose() }),
    ];
  }

  showSearch(search: Search): Promise<void> {
    const run: Inquiry['run'] = async (signal, onFound) => {
      const found = await runSearch(this.#history, search, { limit: MAX_HITS, signal, onFound });
      if (search.mode !== 'words' || !(await isMeaningOn(this.#history))) return found;
      onFound(found);
      return withMeaning(this.#history, search.query, found, { limit: MAX_HITS, signal });
    };
    return this.#start({ subject: search.query, isLive: search.mode === 'words', run });
  }

  showPastFixes(selection: string): Promise<void> {
    const run: Inquiry['run'] = async (signal, onFound) => {
      const { terms, ...found } = await this.#history.ask(
        'past-fixes',
        { selection, near: this.#history.folders },
        { signal, onProgress: (progress) => progress.total > 0 && onFound({ hits: [], progress, warnings: [] }) },
      );
      return { ...found, pattern: { terms } };
    };
    return this.#start({ subject: selection, isLive: true, run });
  }

  async showSimilar(sessionId: string): Promise<void> {
    const { session } = await this.#history.ask('session-details', { sessionId });
    const run: Inquiry['run'] = (signal, onFound) =>
      this.#history.ask(
        'similar-sessions',
        { sessionId, limit: MAX_SIMILAR },
        { signal, onProgress: (progress) => onFound({ hits: [], progress, warnings: [] }) },
      );
    return this.#start({
      subject: `Like ${session.title}`,
      whenEmpty: 'No session is like this one.',
      isLive: true,
      run,
    });
  }

  dispose(): void {
    for (const owned of [...this.#owned, this.#latest, this.#again, this.#view, this.#changed]) owned.dispose();
  }

  async #start(inquiry: Inquiry): Promise<void> {
    this.#inquiry = inquiry;
    this.#view.description = asLabel(inquiry.subject, 60);
    this.#show({ hits: [], warnings: [] }, 'Searching…');
    const running = (this.#running = this.#run(inquiry));
    await vscode.commands.executeCommand('setContext', 'sessionLens.hasResults', true);
    runCommand('results.focus');
    await vscode.window.withProgress({ location: { viewId: VIEW_ID } }, () => running);
  }

  async #run(inquiry: Inquiry): Promise<void> {
    setContext('isSearching', true);
    const onFound = (found: Found): void => {
      const { done = 0, total = 0 } = found.progress ?? {};
      this.#show(found, total > 0 ? `Searching: ${formatCount(done)} of ${formatCount(total)} sessions` : 'Searching…');
    };
    try {
      this.#show(await inquiry.run(this.#latest.next(), onFound));
    } catch (error) {
      if (this.#inquiry !== inquiry) return;
      inquiry.isLive = false;
      this.#show(
        this.#found,
        isCancellation(error)
          ? `Stopped after ${plural(this.#found.hits.length, 'result')}.`
          : (error as Error).message,
      );
    }
    setContext('isSearching', false);
  }

  /** A scan is not repeated, but loses the sessions that have been deleted. */
  async #refresh(): Promise<void> {
    const inquiry = this.#inquiry;
    await this.#running;
    if (!inquiry || inquiry !== this.#inquiry || !this.#view.visible) return;
    const remaining = async (): Promise<Found> => {
      const ids = new Set((await this.#history.ask('list-sessions', { limit: 0 })).sessions.map(({ id }) => id));
      return { ...this.#found, hits: this.#found.hits.filter(({ sessionId }) => ids.has(sessionId)) };
    };
    const found = await (inquiry.isLive ? inquiry.run(this.#latest.next(), () => {}) : remaining()).catch(
      () => undefined,
    );
    if (found && this.#inquiry === inquiry && JSON.stringify(found) !== JSON.stringify(this.#found)) this.#show(found);
  }

  #show(found: Found, state?: string): void {
    const { hits, pattern, suggestion, warnings } = (this.#found = found);
    this.#items = resultItems(hits, pattern);
    const count = `${hits.length < MAX_HITS ? '' : 'The first '}${plural(hits.length, 'result')} in ${plural(this.#items.length, 'session')}`;
    const none = `No session has "${oneLine(this.#inquiry?.subject ?? '', 60)}".${suggestion ? ` Try "${suggestion}".` : ''}`;
    this.#view.message = asLabel(
      [state ?? (hits.length > 0 ? count : (this.#inquiry?.whenEmpty ?? none)), ...warnings].join(' '),
      600,
    );
    this.#changed.fire();
  }

  #clear(): void {
    this.#inquiry = undefined;
    this.#latest.dispose();
    this.#items = [];
    setContext('hasResults', false);
    setContext('isSearching', false);
  }
}
