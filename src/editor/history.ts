import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Answer, QueryName, Question } from '../queries/catalogue';
import type { RunOptions } from '../queries/context';
import type { LensOptions } from '../queries/lens';
import { QueryClient } from '../worker/client';
import { setContext } from './commands';
import { dataFolders, onSettingChange } from './settings';
import { Latest } from './waiting';

const RETRY_MS = 1000;
const MAX_RETRY_MS = 10 * 60_000;
const OTHER_KEY = 'otherHistory';

/** A history that is shown in place of the user's own. */
export interface OtherHistory {
  name: string;
  path: string;
  /** The folder that stands in for the workspace. */
  workspace?: string;
}

export interface AskOptions extends RunOptions {
  /** Asks about this export file instead. */
  file?: string;
}

/** The history that this window shows: it answers questions, and says when the answers may have changed. */
export class History {
  readonly #client: QueryClient;
  readonly #state: vscode.Memento;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #switched = new vscode.EventEmitter<void>();
  readonly #following = new Latest();
  readonly #listeners: vscode.Disposable[];
  #options: LensOptions;
  /** Also fires after a switch. */
  readonly onDidChange = this.#changed.event;
  /** Other places are read, or other folders are open, so earlier answers no longer apply. */
  readonly onDidSwitch = this.#switched.event;

  constructor(workerScript: string, state: vscode.Memento) {
    this.#client = new QueryClient(workerScript);
    this.#state = state;
    this.#options = this.#chosenOptions();
    this.#listeners = [
      onSettingChange(['dataFolders'], () => this.#switch()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.#switch()),
    ];
    void this.#follow();
  }

  get other(): OtherHistory | undefined {
    return this.#state.get(OTHER_KEY);
  }

  /** The folders whose sessions count as this workspace's. */
  get folders(): string[] {
    if (this.other) return this.other.workspace ? [this.other.workspace] : [];
    return (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : []));
  }

  ask<Name extends QueryName>(name: Name, question: Question<Name>, options: AskOptions = {}): Promise<Answer<Name>> {
    const places = options.file ? { folders: [options.file], discover: false } : this.#options;
    return this.#client.ask(places, name, question, options);
  }

  /** For when answers differ though the history is the same. */
  announceChange(): void {
    this.#changed.fire();
  }

  /** With no argument, goes back to the user's own history. */
  async open(other?: OtherHistory): Promise<void> {
    await this.#state.update(OTHER_KEY, other);
    this.#switch();
  }

  dispose(): void {
    for (const owned of [this.#following, this.#client, this.#changed, this.#switched, ...this.#listeners])
      owned.dispose();
  }

  #chosenOptions(): LensOptions {
    const { other } = this;
    setContext('showsOtherHistory', Boolean(other));
    if (other) return { folders: [other.path], discover: false };
    return { folders: dataFolders(), discover: true };
  }

  #switch(): void {
    const before = this.#options;
    this.#options = this.#chosenOptions();
    void this.#follow();
    this.#switched.fire();
    this.#changed.fire();
    if (JSON.stringify(before) !== JSON.stringify(this.#options)) this.#client.forget(before);
  }

  async #follow(): Promise<void> {
    const signal = this.#following.next();
    for (let cursor: string | undefined, retryMs = RETRY_MS; !signal.aborted;) {
      try {
        const known = cursor;
        ({ cursor } = await this.ask('wait-for-change', { cursor }, { signal }));
        if (known !== undefined) this.#changed.fire();
      } catch {
        cursor = ''; // the views ask again once the worker is back
        // Ever later, since what they ask may be what ended it.
        await setTimeout((retryMs = Math.min(retryMs * 2, MAX_RETRY_MS)), undefined, { ref: false });
      }
    }
  }
}
