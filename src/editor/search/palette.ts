import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { formatCount } from '../../shared/format';
import { parseLink } from '../../shared/links';
import { Refresher } from '../../shared/refresher';
import { isCancellation, runCommand, showFailure } from '../commands';
import type { History } from '../history';
import { Latest } from '../waiting';
import { completionRows, filterRows } from './completions';
import { isMeaningOn, withMeaning } from './meaning';
import { hitRows, noMatchRows, OFFER_MEANING, rememberedRows, type Row, row, separator } from './palette-items';
import type { RememberedSearches } from './remembered';
import { type Found, runSearch, type Search } from './run-search';

const SHOWN = { limit: 20, perSession: 3, partial: true };
const REST_MS = 1000;
/** A spinner that flashed on every key would be worse than none. */
const BUSY_AFTER_MS = 150;
/** The model holds the thread that the next keystroke needs, so it waits for a pause in typing. */
const MEANING_AFTER_MS = 120;
/** With fewer hits than this, search by meaning is offered. */
const FEW_HITS = 3;
const MODES = {
  words: { title: 'Search Sessions', placeholder: 'Words, "a phrase", -excluded, role:user, or a copied link' },
  exact: { title: 'Search Sessions for Exact Text', placeholder: 'Text, punctuation included' },
  regex: { title: 'Search Sessions by Regular Expression', placeholder: 'A JavaScript regular expression' },
};

interface Button extends vscode.QuickInputButton {
  run(): unknown;
}

/** The search box, from when it opens until it closes. */
export class SearchPalette {
  readonly #history: History;
  readonly #remembered: RememberedSearches;
  readonly #showAll: (search: Search) => unknown;
  // Without sortByLabel, which has no typing yet, the editor would reorder rows by its own fuzzy match.
  readonly #picker = Object.assign(vscode.window.createQuickPick<Row>(), { sortByLabel: false });
  readonly #latest = new Latest();
  readonly #again = new Refresher(() => this.#refresh(), REST_MS);
  #mode: Search['mode'] = 'words';
  /** The search that the rows answer. */
  #answered = '';
  /** The editor names a row by its position, which means nothing until it has drawn the new rows. */
  #isDrawn = false;
  #isOpen = true;
  #listsFilters = false;
  #running: Promise<void> = Promise.resolve();
  readonly #meaningIsOn: Promise<boolean>;
  /** The search whose rows include hits by meaning. */
  #blended = '';

  constructor(history: History, remembered: RememberedSearches, showAll: (search: Search) => unknown) {
    [this.#history, this.#remembered, this.#showAll] = [history, remembered, showAll];
    this.#meaningIsOn = isMeaningOn(history).catch(() => false);
    const picker = this.#picker;
    const listener = history.onDidChange(() => this.#again.request());
    picker.onDidChangeValue(() => this.#update());
    picker.onDidChangeActive(() => (this.#isDrawn = true));
    picker.onDidAccept(() => void this.#accept());
    picker.onDidTriggerButton((button) => Promise.resolve((button as Button).run()).catch(showFailure));
    picker.onDidTriggerItemButton(
      ({ item }) => item.type && remembered.forget(item.type).then(() => this.#update(), showFailure),
    );
    picker.onDidHide(() => {
      this.#isOpen = false;
      vscode.Disposable.from(listener, this.#latest, this.#again, picker).dispose();
    });
  }

  show(search: Search = { query: '', mode: 'words' }): void {
    this.#type(search);
    this.#picker.show();
    // The first search opens the index, which is best done before the first key.
    this.#history.ask('search', { ...SHOWN, query: 'a' }).catch(() => {});
  }

  get #search(): Search {
    return { query: this.#mode === 'words' ? this.#picker.value.trim() : this.#picker.value, mode: this.#mode };
  }

  #type({ query, mode }: Search): void {
    this.#mode = mode;
    Object.assign(this.#picker, MODES[mode], { value: query, valueSelection: [query.length, query.length] });
    this.#update();
  }

  #update(): void {
    this.#listsFilters = false;
    this.#picker.title = MODES[this.#mode].title;
    this.#setButtons();
    this.#running = this.#run();
  }

  /** A scan is not repeated for every write. */
  async #refresh(): Promise<void> {
    await this.#running;
    if (this.#isOpen && !this.#listsFilters && this.#mode === 'words' && this.#search.query)
      await (this.#running = this.#run());
  }

  async #run(): Promise<void> {
    const signal = this.#latest.next();
    const search = this.#search;
    const busy = setTimeout(() => signal.aborted || (this.#picker.busy = true), BUSY_AFTER_MS);
    try {
      const link = parseLink(search.query);
      const leading = link
        ? [row('link', link.messageId ? 'Open the linked message' : 'Open this session', { open: link })]
        : search.mode === 'words'
          ? await completionRows(this.#history, this.#picker.value, signal)
          : [];
      if (!search.query) this.#setRows(this.#openingRows());
      else if (leading.length > 0 && !link) this.#setRows(leading);
      else {
        const blends = search.mode === 'words' && !link && (await this.#meaningIsOn);
        const offers = search.mode === 'words' && !link && !blends;
        const show = (found: Found, isFinal: boolean): void => {
          const offer = offers && isFinal && !found.progress && found.hits.length < FEW_HITS ? [OFFER_MEANING] : [];
          this.#setRows([...leading, ...this.#rowsOf(found, isFinal), ...offer]);
        };
        // A repeat must not take the hits by meaning away for a moment, since one of them may be selected.
        const isRepeat = blends && this.#blended === search.query && this.#answered === JSON.stringify(search);
        const found = await runSearch(this.#history, search, {
          ...SHOWN,
          signal,
          onFound: (partial) => isRepeat || show(partial, false),
        });
        if (!isRepeat) show(found, !blends);
        const blending = blends ? this.#blend(search, found, signal).then((all) => all && show(all, true)) : undefined;
        // Enter waits for meaning only when there is nothing else to open.
        if (found.hits.length === 0) await blending;
        if (found.progress) this.#again.request();
      }
    } catch (error) {
      if (isCancellation(error)) return;
      this.#picker.title = MODES[this.#mode].title;
      this.#setRows([row('warning', (error as Error).message)]);
    } finally {
      clearTimeout(busy);
      if (!signal.aborted) this.#picker.busy = false;
    }
  }

  /** Undefined once it is no longer wanted. */
  async #blend({ query }: Search, found: Found, signal: AbortSignal): Promise<Found | undefined> {
    try {
      await delay(MEANING_AFTER_MS, undefined, { signal });
      const all = await withMeaning(this.#history, query, found, { ...SHOWN, signal });
      this.#blended = query;
      if (all.isIndexingMeaning) this.#again.request();
      return all;
    } catch (error) {
      return signal.aborted ? undefined : { ...found, warnings: [...found.warnings, (error as Error).message] };
    }
  }

  #openingRows(): Row[] {
    const { saved, recent } = this.#remembered;
    return [
      ...rememberedRows('saved', 'star-full', saved),
      ...rememberedRows('recent', 'history', recent),
      ...(this.#mode === 'words' ? filterRows('') : []),
    ];
  }

  #rowsOf(found: Found, isFinal: boolean): Row[] {
    const { hits, progress, warnings } = found;
    const far = progress && `${formatCount(progress.done)} of ${formatCount(progress.total)} sessions`;
    const state = far && (this.#mode === 'words' ? `Still indexing: searched the newest ${far}` : `Scanned ${far}`);
    this.#picker.title = state || MODES[this.#mode].title;
    return [
      ...hitRows(found),
      separator(),
      ...(hits.length > 0 ? [row('list-tree', 'Show all results', { showAll: true })] : []),
      ...(hits.some(({ similarity }) => similarity === undefined)
        ? []
        : state
          ? [row('loading~spin', state)]
          : isFinal
            ? noMatchRows(this.#search, found)
            : []),
      ...warnings.map((warning) => row('warning', warning)),
    ];
  }

  /** More rows for the same search leave the selection where it is. */
  #setRows(rows: Row[]): void {
    const picker = this.#picker;
    const isSameSearch = this.#answered === (this.#answered = JSON.stringify(this.#search));
    if (isSameSearch && JSON.stringify(rows) === JSON.stringify(picker.items)) return;
    const active = JSON.stringify(picker.activeItems[0]);
    picker.keepScrollPosition = isSameSearch;
    this.#isDrawn &&= isSameSearch;
    picker.items = rows;
    const same = isSameSearch && rows.find((own) => JSON.stringify(own) === active);
    if (same) picker.activeItems = [same];
  }

  #setButtons(): void {
    const search = this.#search;
    const button = (icon: string, tooltip: string, run: () => unknown): Button => ({
      iconPath: new vscode.ThemeIcon(icon),
      tooltip,
      run,
    });
    const modeButton = (mode: Search['mode'], icon: string, tooltip: string): Button[] =>
      mode === search.mode ? [] : [button(icon, tooltip, () => this.#type({ query: this.#picker.value, mode }))];
    const isSaved = this.#remembered.isSaved(search);
    const toggleSaved = async (): Promise<void> => {
      if (this.#search.query)
        await (isSaved ? this.#remembered.forget(this.#search) : this.#remembered.save(this.#search));
      this.#setButtons();
    };
    const addFilter = (): void => {
      this.#latest.dispose();
      [this.#listsFilters, this.#picker.busy] = [true, false];
      this.#setRows(filterRows(this.#picker.value));
    };
    const buttons = [
      ...(search.mode === 'words' ? [button('filter', 'Add a Filter', addFilter)] : []),
      ...modeButton('words', 'search', 'Search for Words'),
      ...modeButton('exact', 'quote', 'Search for Exact Text'),
      ...modeButton('regex', 'regex', 'Use Regular Expression'),
      button(isSaved ? 'star-full' : 'star-empty', isSaved ? 'Remove Saved Search' : 'Save Search', toggleSaved),
      button('list-tree', 'Show All Results', () => this.#search.query && this.#choose({ label: '', showAll: true })),
    ];
    const tooltips = (own: readonly vscode.QuickInputButton[]): string => own.map(({ tooltip }) => tooltip).join();
    if (tooltips(buttons) !== tooltips(this.#picker.buttons)) this.#picker.buttons = buttons;
  }

  /** Enter pressed right after the last key means the best hit for all that was typed. */
  async #accept(): Promise<void> {
    if (this.#isDrawn && this.#answered === JSON.stringify(this.#search))
      return this.#choose(this.#picker.selectedItems[0]);
    const running = this.#running;
    await running;
    const isStillWanted = this.#isOpen && running === this.#running && this.#answered === JSON.stringify(this.#search);
    if (isStillWanted) this.#choose(this.#picker.items.find(({ open, type }) => open ?? type));
  }

  #choose(chosen: Row | undefined): void {
    if (chosen?.type) return this.#type(chosen.type);
    if (!chosen?.open && !chosen?.showAll && !chosen?.enableMeaning) return;
    const search = this.#search;
    if (!parseLink(search.query)) this.#remembered.noteUse(search);
    this.#picker.hide();
    if (chosen.open) runCommand('openSession', chosen.open);
    else if (chosen.enableMeaning) runCommand('enableSemantic', search);
    else this.#showAll(search);
  }
}
