import { randomBytes } from 'node:crypto';
import { type BirpcReturn, createBirpc } from 'birpc';
import * as vscode from 'vscode';
import type { QueryName } from '../queries/catalogue';
import type { Progress } from '../queries/context';
import type { Page, PageHost } from '../shared/pages';
import type { History } from './history';

export interface PageOptions {
  /** Of its script and style sheet in dist/webview. */
  name: string;
  extensionUri: vscode.Uri;
  history: History;
  /** The only queries that it may ask. */
  queries: QueryName[];
  /** What the editor adds to each question. */
  extras?(): object;
  file?(): string | undefined;
  host: object;
}

function htmlFor(webview: vscode.Webview, folder: vscode.Uri, name: string): string {
  const nonce = randomBytes(16).toString('base64');
  const address = (extension: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(folder, `${name}.${extension}`)).toString();
  const { cspSource } = webview;
  // The toolkit's controls find the nonce for their styles in the second meta element.
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-${nonce}'; style-src ${cspSource} 'nonce-${nonce}'; font-src ${cspSource}; img-src data:; base-uri 'none'; form-action 'none'">
<meta property="csp-nonce" content="${nonce}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Session Lens</title>
<link rel="stylesheet" href="${address('css')}">
</head>
<body><script nonce="${nonce}" src="${address('js')}"></script></body>
</html>`;
}

/** Fills a panel with one of our pages, and connects the two until the panel closes. */
export function connectPage<Remote extends object>(
  panel: vscode.WebviewPanel,
  options: PageOptions,
): BirpcReturn<Remote & Page, object> {
  const { webview } = panel;
  const { history, queries } = options;
  const closed = new AbortController();
  const onProgress = ({ done, total }: Progress): void => void page.indexing.asEvent(done, total);
  const ask: PageHost['ask'] = async (name, question) => {
    if (!queries.includes(name as QueryName)) throw new Error(`This page may not ask ${name}.`);
    const whole = { ...(question as object), ...options.extras?.() };
    return history.ask(name as QueryName, whole, { file: options.file?.(), signal: closed.signal, onProgress });
  };
  const owned: vscode.Disposable[] = [];
  const page = createBirpc<Page, object>(
    { ...options.host, ask },
    {
      // Messages travel as JSON, in which an error would be empty.
      post: (message: { e?: Error }) =>
        closed.signal.aborted ||
        webview.postMessage({
          ...message,
          e: message.e && { message: message.e.message, cause: message.e.cause === 'input' ? 'input' : undefined },
        }),
      on: (listener) => void owned.push(webview.onDidReceiveMessage(listener)),
      timeout: -1,
    },
  );
  owned.push(history.onDidChange(() => panel.visible && page.historyChanged.asEvent()));
  panel.onDidDispose(() => {
    closed.abort();
    vscode.Disposable.from(...owned).dispose();
  });
  const folder = vscode.Uri.joinPath(options.extensionUri, 'dist', 'webview');
  const icon = (theme: string): vscode.Uri => vscode.Uri.joinPath(options.extensionUri, 'media', `lens-${theme}.svg`);
  panel.iconPath = { light: icon('light'), dark: icon('dark') };
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
  webview.html = htmlFor(webview, folder, options.name);
  return page as unknown as BirpcReturn<Remote & Page, object>;
}
