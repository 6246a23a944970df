import * as vscode from 'vscode';
import { runningSessions } from '../../opencode/server/control';
import type { LiveSession } from '../../queries/sessions/live-sessions';
import { distinct } from '../../shared/collections';
import type { Liveness } from '../../shared/pages';
import { Refresher } from '../../shared/refresher';
import { QUIET_MS } from '../../shared/timing';
import { runCommand, showFailure } from '../commands';
import type { History } from '../history';
import { onSettingChange } from '../settings';
import { asLabel } from '../text';
import { serverSettings } from './server';

const REST_MS = 500;
/** A session can stop without a write, so live ones are looked at again. */
const RECHECK_MS = 3000;
/** A busy server can miss a check or two. */
const GONE_MS = 15_000;

/** Which sessions are at work, and which of them the user wants to hear about. */
export class Activity {
  readonly #history: History;
  readonly #secrets: vscode.SecretStorage;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #refresher = new Refresher(async () => {
    await this.#refresh().catch(() => {}); // the views report what keeps history from being read
    clearTimeout(this.#recheck);
    const awaitsServer = [...this.#watched.keys()].some((id) => this.#lastRunning.has(id));
    if (this.#live.size > 0 || awaitsServer) this.#recheck = setTimeout(() => this.#refresher.request(), RECHECK_MS);
  }, REST_MS);
  readonly #listeners: vscode.Disposable[];
  /** When each watch began, or 0 once the session has been seen at work. */
  readonly #watched = new Map<string, number>();
  /** When a server last said so. */
  readonly #lastRunning = new Map<string, number>();
  #live = new Map<string, Liveness>();
  #recheck: NodeJS.Timeout | undefined;
  #reportedFailure: string | undefined;
  readonly onDidChange = this.#changed.event;

  constructor(history: History, secrets: vscode.SecretStorage) {
    this.#history = history;
    this.#secrets = secrets;
    const request = (): void => this.#refresher.request();
    this.#listeners = [
      history.onDidChange(request),
      secrets.onDidChange(request),
      onSettingChange(['openCode.serverAddress'], request),
    ];
    request();
  }

  livenessOf(sessionId: string): Liveness | undefined {
    return this.#live.get(sessionId);
  }

  isWatched(sessionId: string): boolean {
    return this.#watched.has(sessionId);
  }

  setWatched(sessionId: string, isWatched: boolean): void {
    if (this.#live.get(sessionId) !== 'running') this.#lastRunning.delete(sessionId);
    if (isWatched) this.#watched.set(sessionId, this.#live.has(sessionId) ? 0 : Date.now());
    else this.#watched.delete(sessionId);
    this.#changed.fire();
  }

  dispose(): void {
    clearTimeout(this.#recheck);
    for (const owned of [this.#refresher, this.#changed, ...this.#listeners]) owned.dispose();
  }

  async #refresh(): Promise<void> {
    const sessionIds = [...this.#watched.keys(), ...this.#live.keys()];
    const { sessions } = await this.#history.ask('live-sessions', { sessionIds });
    const running = await this.#askServer(sessions);
    const live = new Map<string, Liveness>();
    for (const { id, unfinished, lastActivityAt } of sessions) {
      if (running?.has(id)) live.set(id, 'running');
      else if (unfinished && Date.now() - lastActivityAt < QUIET_MS) live.set(id, 'recently active');
    }
    for (const [id, liveness] of live) if (liveness === 'running') this.#lastRunning.set(id, Date.now());
    const hasChanged = String([...live]) !== String([...this.#live]);
    this.#live = live;
    for (const session of sessions) this.#notifyIfEnded(session);
    if (hasChanged) this.#changed.fire();
  }

  async #askServer(sessions: LiveSession[]): Promise<Set<string> | undefined> {
    const candidates = sessions.filter(({ id, unfinished }) => unfinished || this.#live.has(id));
    if (candidates.length === 0 || this.#history.other) return undefined;
    try {
      return await runningSessions(
        await serverSettings(this.#secrets),
        distinct(candidates.map(({ directory }) => directory)),
      );
    } catch (error) {
      if (this.#reportedFailure !== (this.#reportedFailure = (error as Error).message)) showFailure(error);
      return undefined;
    }
  }

  /** From the files alone, a killed session looks like one that waits on a long command, so only a server tells. */
  #notifyIfEnded({ id, title, unfinished, failed, lastActivityAt }: LiveSession): void {
    const since = this.#watched.get(id);
    const hasEnded = unfinished ? Date.now() - (this.#lastRunning.get(id) ?? Infinity) > GONE_MS : !this.#live.has(id);
    if (since === undefined || !hasEnded || lastActivityAt <= since) return;
    const outcome = unfinished ? 'is no longer running' : failed ? 'stopped with an error' : 'has finished';
    this.setWatched(id, false);
    void vscode.window
      .showInformationMessage(`"${asLabel(title, 80)}" ${outcome}.`, 'Open Transcript')
      .then((choice) => choice && runCommand('openSession', { sessionId: id }));
  }
}
