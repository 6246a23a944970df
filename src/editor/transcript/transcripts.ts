import * as vscode from 'vscode';
import { parseLink, type SessionLink } from '../../shared/links';
import { pickSession } from '../actions/pick-session';
import { registerCommands } from '../commands';
import { TranscriptPanel, type TranscriptParts } from './transcript-panel';

const VIEW_TYPE = 'sessionLens.transcript';

/** The transcript tabs of a window. */
export class Transcripts {
  readonly #parts: TranscriptParts;
  readonly #panels = new Set<TranscriptPanel>();
  readonly #owned: vscode.Disposable;

  constructor(parts: TranscriptParts) {
    this.#parts = parts;
    this.#owned = vscode.Disposable.from(
      registerCommands({
        openSession: async (given?: SessionLink) =>
          this.#open(given?.sessionId ? given : await pickSession(parts.history)),
        // A page names its own column, since the editor learns only later that a click has made it the active one.
        _openSessionIn: (column: vscode.ViewColumn | undefined, link: SessionLink) => this.#open(link, column),
        openSessionToSide: (link: SessionLink) => this.#create(this.#placeOf(link), vscode.ViewColumn.Beside, false),
      }),
      vscode.window.registerUriHandler({ handleUri: ({ path }) => this.#open(parseLink(path)) }),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state?: { link?: SessionLink; isPreview?: boolean }) => {
          if (state?.link)
            this.#add(
              new TranscriptPanel(panel, parts, {
                link: state.link,
                isPreview: state.isPreview === true,
                isNew: false,
              }),
            );
          else panel.dispose();
          return Promise.resolve();
        },
      }),
    );
  }

  get active(): SessionLink | undefined {
    return [...this.#panels].find(({ panel }) => panel.active)?.link;
  }

  dispose(): void {
    this.#owned.dispose();
  }

  /** Commands are also given whole tree rows, which hold far more than a page should be sent. */
  #placeOf({ sessionId, messageId, part, pattern, file }: SessionLink): SessionLink {
    return { sessionId, messageId, part, pattern, file };
  }

  #open(given: SessionLink | undefined, column: vscode.ViewColumn = vscode.ViewColumn.Active): void {
    if (!given) return;
    const link = this.#placeOf(given);
    const panels = [...this.#panels];
    const reused =
      panels.find((own) => own.link.sessionId === link.sessionId && own.link.file === link.file) ??
      panels.find(({ isPreview }) => isPreview);
    const usesPreviews = vscode.workspace.getConfiguration('workbench.editor').get('enablePreview', true);
    if (reused) reused.show(link, false);
    else this.#create(link, column, usesPreviews);
  }

  #create(link: SessionLink, column: vscode.ViewColumn, isPreview: boolean): void {
    const panel = vscode.window.createWebviewPanel(VIEW_TYPE, 'Session', column);
    this.#add(new TranscriptPanel(panel, this.#parts, { link, isPreview, isNew: true }));
  }

  #add(transcript: TranscriptPanel): void {
    this.#panels.add(transcript);
    transcript.panel.onDidDispose(() => this.#panels.delete(transcript));
  }
}
