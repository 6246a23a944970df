import * as vscode from 'vscode';
import type { Answer } from '../../queries/catalogue';
import { formatBytes, oneLine, plural } from '../../shared/format';
import { registerCommands } from '../commands';
import type { History } from '../history';
import { withProgress } from '../waiting';

function describe({ sources, cache, warnings }: Answer<'diagnostics'>, version: string): string {
  const sourceLines = sources.flatMap(({ path, failure, layouts }) => [
    `  ${path}`,
    ...(failure ? [`    ${failure}`] : []),
    ...layouts.map(({ layout, sessions, versions }) => {
      const releases = oneLine([...new Set([versions[0], versions.at(-1)])].join(' to '), 80);
      return `    Layout ${layout}: ${plural(sessions, 'session')}, from OpenCode ${releases}`;
    }),
  ]);
  return [
    `Session Lens ${version} in ${vscode.env.appName} ${vscode.version}`,
    `Node ${process.version} on ${process.platform} ${process.arch}${vscode.env.remoteName ? ', remote' : ''}`,
    ...['', 'Sources', ...sourceLines],
    ...['', 'Skipped', ...(warnings.length > 0 ? warnings : ['Nothing']).map((warning) => `  ${warning}`)],
    ...['', 'Cache', `  ${cache.path}`, `    ${formatBytes(cache.bytes)}`, ''],
  ].join('\n');
}

export function registerDiagnostics(history: History, { packageJSON }: vscode.Extension<unknown>): vscode.Disposable {
  return registerCommands({
    async showDiagnostics() {
      const answer = await withProgress('Checking the history', (signal) => history.ask('diagnostics', {}, { signal }));
      const content = describe(answer, (packageJSON as { version: string }).version);
      await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content, language: 'plaintext' }));
    },
    async clearCache() {
      const { bytes } = await history.ask('clear-cache', {});
      void vscode.window.showInformationMessage(
        `Cleared ${formatBytes(bytes)}. The indexes are built again as they are needed.`,
      );
    },
  });
}
