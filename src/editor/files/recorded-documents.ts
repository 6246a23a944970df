// Read-only documents out of history. Each address says what it holds, so its tab survives a reload.
import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { FileDiff } from '../../queries/files/diffs';
import type { EditLink, SessionLink } from '../../shared/links';
import type { History } from '../history';

const SCHEME = 'session-lens';
/** Long enough for the editor to ask for both sides of every file. */
const REMEMBER_MS = 10_000;

type Side = 'before' | 'after';
/** One edit, or all that a session changed. */
export type Change = EditLink | (SessionLink & { part?: undefined });
type Address = { change: Change; path: string; side: Side } | { session: SessionLink; output: string };

function uriOf(path: string, address: Address): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: path.replace(/^\/*/, '/'), query: JSON.stringify(address) });
}

export function sideUri(change: Change, path: string, side: Side): vscode.Uri {
  return uriOf(path, { change, path, side });
}

export function fullOutputUri(session: SessionLink, output: string): vscode.Uri {
  return uriOf('Full output.log', { session, output });
}

export class RecordedDocuments {
  readonly #history: History;
  readonly #changed = new vscode.EventEmitter<vscode.Uri>();
  readonly #registration: vscode.Disposable;
  #latest: { key: string; at: number; files: Promise<FileDiff[]> } | undefined;

  constructor(history: History) {
    this.#history = history;
    this.#registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: this.#changed.event,
      provideTextDocumentContent: ({ query }) => this.#contentOf(JSON.parse(query) as Address),
    });
  }

  /** Reads the change anew, also for any tab that still shows it as it was. */
  async load(change: Change, signal: AbortSignal): Promise<FileDiff[]> {
    const files = await this.#read(change, signal);
    for (const { path } of files)
      for (const side of ['before', 'after'] as const) this.#changed.fire(sideUri(change, path, side));
    return files;
  }

  #read(change: Change, signal?: AbortSignal): Promise<FileDiff[]> {
    const options = { file: change.file, signal };
    const files =
      change.part === undefined
        ? this.#history.ask('session-diff', change, options).then((answer) => answer.files)
        : this.#history.ask('edit-diff', change, options).then((diff) => [diff]);
    const latest = (this.#latest = { key: JSON.stringify(change), at: Infinity, files });
    return files.finally(() => (latest.at = Date.now()));
  }

  dispose(): void {
    this.#registration.dispose();
    this.#changed.dispose();
  }

  async #contentOf(address: Address): Promise<string> {
    if ('output' in address) {
      const { sessionId, file } = address.session;
      const { path } = await this.#history.ask('full-output', { sessionId, path: address.output }, { file });
      if (!path) throw new Error('OpenCode no longer has the full output.');
      return readFile(path, 'utf8');
    }
    const latest = this.#latest;
    const isKnown = latest?.key === JSON.stringify(address.change) && Date.now() - latest.at < REMEMBER_MS;
    const diff = (await (isKnown ? latest.files : this.#read(address.change))).find(
      ({ path }) => path === address.path,
    );
    if (!diff) throw new Error('That edit no longer exists.');
    return diff[address.side];
  }
}
