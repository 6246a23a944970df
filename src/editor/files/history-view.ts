import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Answer } from '../../queries/catalogue';
import type { Progress } from '../../queries/context';
import { formatPercent } from '../../shared/format';
import type { SessionLink } from '../../shared/links';
import { Refresher } from '../../shared/refresher';
import { isCancellation, registerCommands, runCommand } from '../commands';
import type { History } from '../history';
import { asLabel } from '../text';
import { Latest } from '../waiting';
import { itemOf, type Kind, KINDS, type Node, type TouchingNode } from './history-items';

const VIEW_ID = 'sessionLens.fileHistory';
const SESSIONS_OPEN_AT_FIRST = 3;
const REST_MS = 500;

/** The sessions that touched the active file, or the file or folder last asked about. */
export class FileHistoryView implements vscode.TreeDataProvider<Node> {
  readonly #history: History;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.#changed.event;
  readonly #view = vscode.window.createTreeView(VIEW_ID, { treeDataProvider: this, showCollapseAll: true });
  readonly #refresher = new Refresher(() => this.#load(), REST_MS);
  readonly #loading = new Latest();
  readonly #owned: vscode.Disposable[];
  #path: string | undefined;
  #shown: { path: string; answer: Answer<'file-history'> } | undefined;

  constructor(history: History) {
    this.#history = history;
    this.#owned = [
      history.onDidChange(() => this.#refresher.request()),
      this.#view.onDidChangeVisibility(() => this.#refresher.requestNow()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.#follow(editor?.document.uri)),
      registerCommands({
        showFileHistory: (uri?: vscode.Uri) => {
          this.#follow(uri instanceof vscode.Uri ? uri : vscode.window.activeTextEditor?.document.uri);
          runCommand('fileHistory.focus');
        },
        openTurn: (node: SessionLink | TouchingNode) => {
          const place = 'session' in node ? node.session.touches.at(-1) : node;
          runCommand('openSession', { sessionId: node.sessionId, messageId: place?.messageId, part: place?.part });
        },
      }),
    ];
    this.#follow(vscode.window.activeTextEditor?.document.uri);
  }

  getTreeItem(node: Node): vscode.TreeItem {
    return itemOf(node, this.#shown?.path ?? '', this.#shown?.answer.isFolder ?? false);
  }

  async getChildren(node?: Node): Promise<Node[]> {
    if (!node) {
      const kinds = (Object.keys(KINDS) as Kind[]).map((kind) => ({
        type: 'kind' as const,
        kind,
        sessions: this.#shown?.answer[kind] ?? [],
      }));
      return kinds.filter(({ sessions }) => sessions.length > 0);
    }
    const { kind } = node;
    if (node.type === 'touch') return [];
    if (node.type === 'kind') {
      const isOpen = (index: number): boolean => kind === 'edited' && index < SESSIONS_OPEN_AT_FIRST;
      return node.sessions.map((session, index) => ({
        type: 'session',
        kind,
        sessionId: session.id,
        session,
        isOpen: isOpen(index),
      }));
    }
    const { id: sessionId, directory } = node.session;
    const touches = node.session.touches.toReversed();
    const question = { sessionId, messageIds: touches.map(({ messageId }) => messageId) };
    // The session may just have been deleted, and then its row is about to go.
    const { origins } = await this.#history.ask('edit-origins', question).catch(() => ({ origins: [] }));
    return touches.map((touch, index) => ({ type: 'touch', kind, sessionId, directory, ...touch, ...origins[index] }));
  }

  dispose(): void {
    for (const owned of [...this.#owned, this.#loading, this.#refresher, this.#view, this.#changed]) owned.dispose();
  }

  /** A diff or a transcript opened from here leaves the view as it is. */
  #follow(uri: vscode.Uri | undefined): void {
    if (uri?.scheme !== 'file' || uri.fsPath === this.#path) return;
    this.#path = uri.fsPath;
    this.#loading.dispose();
    void this.#load();
  }

  async #load(): Promise<void> {
    const path = this.#path;
    if (!path || !this.#view.visible) return;
    const name = asLabel(basename(path));
    const onProgress = ({ done, total }: Progress): void => {
      if (this.#shown?.path !== path)
        this.#show(undefined, `Reading sessions for ${name}: ${formatPercent(done / total)}`);
    };
    this.#view.description = name;
    try {
      const answer = await this.#history.ask('file-history', { path }, { signal: this.#loading.next(), onProgress });
      const isUntouched = answer.edited.length + answer.changed.length + answer.read.length === 0;
      this.#show(
        { path, answer },
        [isUntouched ? `No session touched ${name}.` : [], answer.warnings].flat().join(' '),
      );
    } catch (error) {
      if (!isCancellation(error)) this.#show(undefined, (error as Error).message);
    }
  }

  #show(shown: { path: string; answer: Answer<'file-history'> } | undefined, message: string): void {
    if (JSON.stringify(shown) !== JSON.stringify(this.#shown)) {
      this.#shown = shown;
      this.#changed.fire();
    }
    // Last, since setting it holds back a redraw.
    const text = asLabel(message, 400) || undefined;
    if (text !== (this.#view.message || undefined)) this.#view.message = text;
  }
}
