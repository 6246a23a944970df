import * as vscode from 'vscode';
import { setContext } from '../commands';
import type { History } from '../history';
import type { Activity } from '../live/activity';
import type { Store } from '../stored/store';
import { asLabel } from '../text';
import { arrange, type Arrangement, type GroupNode, type SessionNode } from './arrangement';
import { groupItem, sessionItem } from './items';
import { describeFilter } from './option-pickers';
import type { SessionList } from './session-list';
import { sessionTooltip } from './tooltip';

type Node = GroupNode | SessionNode;

export interface ViewOptions extends Arrangement {
  allProjects: boolean;
}

const OPTIONS_KEY = 'sessionsView';
const DEFAULTS: ViewOptions = { allProjects: false, group: 'date', sort: 'recency', filter: {} };
/** Groups start open until this many rows show. The rest cost nothing until they are opened. */
const ROWS_AT_FIRST = 40;
const AGES_MS = 60_000;

export interface SessionsViewParts {
  history: History;
  list: SessionList;
  store: Store;
  activity: Activity;
  state: vscode.Memento;
}

export class SessionsView implements vscode.TreeDataProvider<Node> {
  readonly #parts: SessionsViewParts;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #view: vscode.TreeView<Node>;
  readonly #owned: vscode.Disposable[];
  #roots: Node[] = [];
  #showFirstRows: (() => void) | undefined;
  readonly #firstRows = new Promise<void>((resolve) => (this.#showFirstRows = resolve));
  /** The rows that the editor has asked for, as they were drawn. */
  readonly #drawn = new Map<string, string>();
  readonly onDidChangeTreeData = this.#changed.event;

  constructor(parts: SessionsViewParts) {
    const { history, list, store, activity } = (this.#parts = parts);
    this.#view = vscode.window.createTreeView('sessionLens.sessions', { treeDataProvider: this });
    const update = (): void => this.#update();
    const ages = setInterval(() => this.#view.visible && update(), AGES_MS);
    this.#owned = [
      ...[list, store, activity].map((source) => source.onDidChange(update)),
      history.onDidSwitch(() => this.#applyScope()),
      this.#view.onDidChangeVisibility(({ visible }) => list.setShown(visible)),
      { dispose: () => clearInterval(ages) },
    ];
    this.#applyScope();
    list.setShown(this.#view.visible);
  }

  get options(): ViewOptions {
    return { ...DEFAULTS, ...this.#parts.state.get<ViewOptions>(OPTIONS_KEY) };
  }

  change(changes: Partial<ViewOptions>): void {
    void this.#parts.state.update(OPTIONS_KEY, { ...this.options, ...changes });
    if ('allProjects' in changes) this.#applyScope();
    else this.#update();
  }

  async getChildren(node?: Node): Promise<Node[]> {
    // The editor shows its progress bar meanwhile.
    await this.#firstRows;
    if (!node) return this.#roots;
    // The editor keeps the node that it was given, which may be from before the last update.
    const id = this.#idOf(node);
    const among = (nodes: Node[]): Node | undefined =>
      nodes.find((own) => this.#idOf(own) === id) ??
      (nodes.length > 0 ? among(nodes.flatMap(({ children }) => children)) : undefined);
    return among(this.#roots)?.children ?? [];
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const item = this.#itemOf(node);
    this.#drawn.set(this.#idOf(node), this.#appearanceOf(node, item));
    return item;
  }

  async resolveTreeItem(item: vscode.TreeItem, node: Node): Promise<vscode.TreeItem> {
    if (!('session' in node)) return item;
    const tooltip = await this.#parts.history.ask('session-summary', { sessionId: node.sessionId }).then(
      (summary) => sessionTooltip(node, summary),
      (error: Error) => error.message,
    );
    return { ...item, tooltip };
  }

  dispose(): void {
    for (const owned of [...this.#owned, this.#view, this.#changed]) owned.dispose();
  }

  get #showsAll(): boolean {
    return this.options.allProjects || this.#parts.history.folders.length === 0;
  }

  #applyScope(): void {
    const { history, list } = this.#parts;
    setContext('scope', history.folders.length === 0 ? 'fixed' : this.#showsAll ? 'all' : 'workspace');
    list.setScope(this.#showsAll ? undefined : history.folders);
  }

  #idOf(node: Node): string {
    return 'session' in node ? node.sessionId : `${node.kind} ${node.label}`;
  }

  #itemOf(node: Node): vscode.TreeItem {
    if (!('session' in node)) {
      const above = this.#roots
        .slice(0, this.#roots.indexOf(node))
        .reduce((rows, { children }) => rows + children.length, 0);
      return groupItem(node, this.#idOf(node), above < ROWS_AT_FIRST);
    }
    const { activity } = this.#parts;
    return sessionItem(node, {
      liveness: activity.livenessOf(node.sessionId),
      isWatched: activity.isWatched(node.sessionId),
      showsProject: this.#showsAll && this.options.group !== 'project',
    });
  }

  #appearanceOf(node: Node, item: vscode.TreeItem = this.#itemOf(node)): string {
    const inTooltip = 'session' in node && [node.annotation.note, node.facts?.messages];
    return JSON.stringify([item, inTooltip, node.children.map(({ sessionId }) => sessionId)]);
  }

  #looksDifferent(node: Node): boolean {
    const drawn = this.#drawn.get(this.#idOf(node));
    return (
      drawn !== undefined &&
      (drawn !== this.#appearanceOf(node) || node.children.some((child) => this.#looksDifferent(child)))
    );
  }

  #update(): void {
    const { list, store } = this.#parts;
    const data = (list.sessions ?? []).map((session) => ({
      session,
      facts: list.facts.get(session.id),
      ownCost: list.costs.get(session.id) ?? (list.costs.size > 0 ? 0 : undefined),
      annotation: store.annotationOf(session.id),
    }));
    const idsOf = (nodes: Node[]): string => nodes.map((node) => this.#idOf(node)).join();
    const before = idsOf(this.#roots);
    this.#roots = arrange(data, this.options);

    // Redrawing closes a tooltip that is being read, so it is done only when something would look different.
    const isDifferent = before !== idsOf(this.#roots) || this.#roots.some((node) => this.#looksDifferent(node));
    if (isDifferent && !this.#showFirstRows) {
      this.#drawn.clear();
      this.#changed.fire();
    }
    if (list.sessions ?? list.failure) {
      this.#showFirstRows?.();
      this.#showFirstRows = undefined;
    }
    this.#describe();
  }

  #describe(): void {
    const { history, list } = this.#parts;
    const filter = describeFilter(this.options.filter);
    this.#view.description = asLabel(
      [history.other?.name, this.#showsAll ? 'All projects' : 'This workspace'].filter(Boolean).join(' · '),
    );
    const message =
      asLabel(list.failure ?? (filter && this.#roots.length > 0 ? `Filtered by ${filter}` : ''), 1000) || undefined;
    // Setting it, even to the same text, holds back the next redraw by 200 ms.
    if (message !== (this.#view.message || undefined)) this.#view.message = message;
    setContext('isFiltered', filter !== '');
    setContext('whyEmpty', this.#whyEmpty());
  }

  #whyEmpty(): string {
    const { sessions, total, places, facts } = this.#parts.list;
    if (!sessions || this.#roots.length > 0) return '';
    const { agent, model, errors } = this.options.filter;
    if (sessions.length > 0) return (agent ?? model ?? errors) && facts.size === 0 ? 'waiting' : 'filter';
    if (total > 0) return 'scope';
    if (places.some(({ status }) => status === 'failed')) return 'unreadable';
    return places.some(({ status }) => status === 'read') ? 'unused' : 'absent';
  }
}
