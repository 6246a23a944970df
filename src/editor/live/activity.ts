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

/** Which sessions are at work, and which of them the user wants to hear about. */
export class Activity {
  readonly #history: History;
  readonly #secrets: vscode.SecretStorage;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #refresher = new Refresher(() => this.#refresh().catch(() => {}), REST_MS);
  readonly #listeners: vscode.Disposable[];
  /** When each watch began, or 0 once the session has been seen at work. */
  readonly #watched = new Map<string, number>();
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
    const hasChanged = String([...live]) !== String([...this.#live]);
    this.#live = live;
    for (const session of sessions) this.#notifyIfFinished(session);
    if (hasChanged) this.#changed.fire();
    clearTimeout(this.#recheck);
    if (live.size > 0) this.#recheck = setTimeout(() => this.#refresher.request(), RECHECK_MS);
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

  #notifyIfFinished({ id, title, unfinished, failed, lastActivityAt }: LiveSession): void {
    const since = this.#watched.get(id);
    if (since === undefined || unfinished || this.#live.has(id) || lastActivityAt <= since) return;
    this.setWatched(id, false);
    void vscode.window
      .showInformationMessage(
        `"${asLabel(title, 80)}" ${failed ? 'stopped with an error' : 'has finished'}.`,
        'Open Transcript',
      )
      .then((choice) => choice && runCommand('openSession', { sessionId: id }));
  }
}
