import type { BirpcReturn } from 'birpc';
import * as vscode from 'vscode';
import type { Question } from '../../queries/catalogue';
import type { Progress } from '../../queries/context';
import {
  type Investigation,
  type InvestigationHost,
  type InvestigationPage,
  type Kind,
  type Results,
  TITLES,
} from '../../shared/investigation';
import { describeProgress } from '../../shared/progress';
import { runCommand, showFailure } from '../commands';
import type { History } from '../history';
import { Latest } from '../waiting';
import { connectPage } from '../webview-page';

export interface PanelParts<Own extends Kind> {
  kind: Own;
  history: History;
  extensionUri: vscode.Uri;
  /** What the page is given, where the whole result would be too much. */
  shorten?(result: Results[Own]): Results[Own];
  export?(result: Results[Own], format: string): Promise<void>;
  openCell?(result: Results[Own], row: number, column: number): Promise<void>;
}

type State<Own extends Kind> = Pick<Investigation, 'status' | 'failure' | 'milliseconds'> & { result?: Results[Own] };

/** A tab that runs one long query, and keeps its result so that an export is of what was on show. */
export class InvestigationPanel<Own extends Kind> {
  readonly #parts: PanelParts<Own>;
  readonly #running = new Latest();
  readonly #switched: vscode.Disposable;
  #open: { panel: vscode.WebviewPanel; page: BirpcReturn<InvestigationPage, object> } | undefined;
  #question: Question<Own> | undefined;
  #subject = '';
  #state: State<Own> = { status: 'running' };

  constructor(parts: PanelParts<Own>) {
    this.#parts = parts;
    // Its links lead into the history that it was made from.
    this.#switched = parts.history.onDidSwitch(() => void this.#open?.panel.dispose());
  }

  /** Results `beside` leave the focus in the editor that they came from. */
  show(question: Question<Own>, subject: string, place: 'active' | 'beside' = 'active'): Promise<void> {
    const preserveFocus = place === 'beside';
    [this.#question, this.#subject] = [question, subject];
    if (this.#open) this.#open.panel.reveal(undefined, preserveFocus);
    else
      this.#create({ viewColumn: preserveFocus ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active, preserveFocus });
    return this.#run();
  }

  dispose(): void {
    this.#switched.dispose();
    this.#open?.panel.dispose();
  }

  #create(place: { viewColumn: vscode.ViewColumn; preserveFocus: boolean }): void {
    const parts = this.#parts;
    const { kind, history, extensionUri } = parts;
    const onResult = (use: (result: Results[Own]) => Promise<void> | undefined): void =>
      void (this.#state.result && use(this.#state.result)?.catch(showFailure));
    const host: InvestigationHost = {
      current: () => {
        const { result } = this.#state;
        return {
          ...this.#state,
          kind,
          subject: this.#subject,
          result: result && (parts.shorten?.(result) ?? result),
        } as Investigation;
      },
      cancel: () => {
        this.#running.dispose();
        if (this.#state.status === 'running') this.#change({ status: 'cancelled' });
      },
      runAgain: () => void this.#run(),
      export: (format) => onResult((result) => parts.export?.(result, format)),
      openCell: (row, column) => onResult((result) => parts.openCell?.(result, row, column)),
      openSession: ({ sessionId, messageId, part }) =>
        runCommand('_openSessionIn', panel.viewColumn, { sessionId, messageId, part }),
    };
    // Kept while hidden: following a link hides it, and a result can be too large to send again each time.
    const panel = vscode.window.createWebviewPanel(`sessionLens.${kind}`, TITLES[kind], place, {
      retainContextWhenHidden: true,
      enableFindWidget: true,
    });
    const page = connectPage<InvestigationPage>(panel, {
      name: 'investigate',
      extensionUri,
      history,
      queries: [],
      host,
    });
    this.#open = { panel, page };
    panel.onDidDispose(() => {
      this.#running.dispose();
      [this.#open, this.#state] = [undefined, { status: 'cancelled' }];
    });
  }

  async #run(): Promise<void> {
    const signal = this.#running.next();
    const startedAt = performance.now();
    const onProgress = (progress: Progress): void =>
      void this.#open?.page.progressed.asEvent(describeProgress(progress), progress.done / progress.total || 0);
    this.#change({ status: 'running' });
    try {
      const { history, kind } = this.#parts;
      const result = (await history.ask(kind, this.#question as Question<Own>, { signal, onProgress })) as Results[Own];
      if (!signal.aborted) this.#change({ status: 'done', result, milliseconds: performance.now() - startedAt });
    } catch (error) {
      if (!signal.aborted) this.#change({ status: 'failed', failure: (error as Error).message });
    }
  }

  #change(state: State<Own>): void {
    this.#state = state;
    void this.#open?.page.changed.asEvent();
  }
}
