import * as vscode from 'vscode';

/** Most work ends before anyone would miss a progress notification. */
const NOTICEABLE_MS = 500;

/** Each call of `next` cancels the work that was given the signal before. */
export class Latest {
  #controller: AbortController | undefined;

  next(): AbortSignal {
    this.dispose();
    return (this.#controller = new AbortController()).signal;
  }

  dispose(): void {
    this.#controller?.abort();
  }
}

/** Undefined if the work is not done in time. It goes on regardless. */
export async function within<Value>(milliseconds: number, work: Promise<Value>): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), milliseconds)));
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Shows a notification once the work turns out to be slow. It has a Cancel button if the work takes the signal. */
export async function withProgress<Value>(
  title: string,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const controller = new AbortController();
  const result = work(controller.signal);
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: work.length > 0 };
  const timer = setTimeout(() => {
    void vscode.window.withProgress(options, (_, token) => {
      token.onCancellationRequested(() => controller.abort());
      return result.catch(() => {});
    });
  }, NOTICEABLE_MS);
  return result.finally(() => clearTimeout(timer));
}
