import * as vscode from 'vscode';
import { asLabel } from './text';

export function isCancellation(error: unknown): boolean {
  return (error as Error | undefined)?.name === 'AbortError';
}

export function showFailure(error: unknown): void {
  if (!isCancellation(error)) void vscode.window.showErrorMessage(asLabel((error as Error).message, 1000));
}

/** Takes names without the `sessionLens.` prefix. A command that fails says why. */
export function registerCommands(handlers: Record<string, (...given: never[]) => unknown>): vscode.Disposable {
  const guarded = Object.entries(handlers).map(([name, handler]) =>
    vscode.commands.registerCommand(`sessionLens.${name}`, async (...given: never[]) => {
      try {
        await handler(...given);
      } catch (error) {
        showFailure(error);
      }
    }),
  );
  return vscode.Disposable.from(...guarded);
}

export function runCommand(name: string, ...given: unknown[]): void {
  void vscode.commands.executeCommand(`sessionLens.${name}`, ...given);
}

export function commandFor(name: string, ...given: unknown[]): vscode.Command {
  return { title: '', command: `sessionLens.${name}`, arguments: given };
}

/** For `when` clauses. */
export function setContext(name: string, value: unknown): void {
  void vscode.commands.executeCommand('setContext', `sessionLens.${name}`, value);
}
