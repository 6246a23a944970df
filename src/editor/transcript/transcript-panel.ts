import type { BirpcReturn } from 'birpc';
import * as vscode from 'vscode';
import { linkPath, type SessionLink } from '../../shared/links';
import type { SessionAction, TranscriptHost, TranscriptPage, TranscriptStatus } from '../../shared/pages';
import { runCommand, showFailure } from '../commands';
import type { History } from '../history';
import type { Activity } from '../live/activity';
import type { Store } from '../stored/store';
import { asLabel } from '../text';
import { connectPage } from '../webview-page';
import { openFullOutput, openRecordedFile } from './open-files';

const ACTIONS: SessionAction[] = ['resume', 'copyContext', 'export', 'showChanges', 'showSessionCost'];

export interface TranscriptParts {
  context: vscode.ExtensionContext;
  history: History;
  store: Store;
  activity: Activity;
}

async function copy(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage('$(check) Copied', 2000);
}

/** One tab with a transcript. A preview is taken over by the next session that is opened. */
export class TranscriptPanel {
  readonly panel: vscode.WebviewPanel;
  link: SessionLink;
  isPreview: boolean;
  readonly #parts: TranscriptParts;
  readonly #page: BirpcReturn<TranscriptPage, object>;
  /** The page has yet to hear of the link. It is rebuilt whenever its tab comes back. */
  #isNew: boolean;
  #isListening = false;

  constructor(
    panel: vscode.WebviewPanel,
    parts: TranscriptParts,
    start: { link: SessionLink; isPreview: boolean; isNew: boolean },
  ) {
    [this.panel, this.#parts] = [panel, parts];
    ({ link: this.link, isPreview: this.isPreview, isNew: this.#isNew } = start);
    this.#page = connectPage<TranscriptPage>(panel, {
      name: 'transcript',
      extensionUri: parts.context.extensionUri,
      history: parts.history,
      queries: ['transcript-outline', 'transcript-page', 'transcript-message', 'session-summary', 'find-in-session'],
      file: () => this.link.file,
      host: this.#host(),
    });
    const listeners = vscode.Disposable.from(
      parts.store.onDidChange(() => this.#sendStatus()),
      parts.activity.onDidChange(() => this.#sendStatus()),
      panel.onDidChangeViewState(() => (this.#isListening &&= panel.visible)),
    );
    panel.onDidDispose(() => void listeners.dispose());
  }

  show(link: SessionLink, preserveFocus: boolean): void {
    const isSamePlace = link.sessionId === this.link.sessionId && link.file === this.link.file && !link.messageId;
    this.link = link;
    this.panel.reveal(undefined, preserveFocus);
    if (isSamePlace) return;
    // The editor can drop a page without saying so, and then only its successor hears of the link.
    this.#isNew = true;
    if (this.#isListening) void this.#page.show(link).then(() => link === this.link && (this.#isNew = false));
    this.#sendStatus();
  }

  get #status(): TranscriptStatus {
    const { sessionId } = this.link;
    const { tags = [], note } = this.#parts.store.annotationOf(sessionId);
    return { isPreview: this.isPreview, liveness: this.#parts.activity.livenessOf(sessionId), tags, note };
  }

  #sendStatus(): void {
    if (this.#isListening) void this.#page.setStatus.asEvent(this.#status);
  }

  #host(): TranscriptHost {
    const { history, context } = this.#parts;
    const inSameHistory = (sessionId: string): SessionLink => ({ sessionId, file: this.link.file });
    return {
      start: () => {
        const isNew = this.#isNew;
        [this.#isNew, this.#isListening] = [false, true];
        return { link: this.link, isNew, status: this.#status };
      },
      setTitle: (title) => void (this.panel.title = asLabel(title, 40)),
      keepOpen: () => {
        this.isPreview = false;
        this.#sendStatus();
      },
      act: (action) => void (ACTIONS.includes(action) && runCommand(action, this.link)),
      openSession: ({ sessionId }) => runCommand('openSession', inSameHistory(sessionId)),
      openFile: (sessionId, path) => void openRecordedFile(history, inSameHistory(sessionId), path).catch(showFailure),
      openFullOutput: (sessionId, path) =>
        void openFullOutput(history, inSameHistory(sessionId), path).catch(showFailure),
      openDiff: (edit) => runCommand('openEditDiff', { ...edit, file: this.link.file }),
      copy: (text) => void copy(text),
      copyLink: (link) =>
        this.link.file
          ? void vscode.window.showInformationMessage(
              'A link reaches only sessions in the open history, not in an export file.',
            )
          : void copy(`${vscode.env.uriScheme}://${context.extension.id}${linkPath(link)}`),
    };
  }
}
