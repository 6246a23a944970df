import { delimiter } from 'node:path';
import * as vscode from 'vscode';
import { registerCommands, setContext, showFailure } from '../commands';
import { dataFolders, onSettingChange } from '../settings';
import { registerEditorServer } from './editor-server';
import { type Launch, Launcher } from './launcher';
import { addToOpenCode } from './opencode-config';

const ON_PATH_KEY = 'commandIsOnPath';

/** Makes the MCP server and the command line available to the editor, to OpenCode and in the terminal. */
export function registerAgents(context: vscode.ExtensionContext): vscode.Disposable {
  const { globalState, environmentVariableCollection: environment } = context;
  const launcher = new Launcher(context.globalStorageUri.fsPath);
  const launch = (): Launch => ({
    runtime: process.execPath,
    script: context.asAbsolutePath('dist/cli.js'),
    flags: dataFolders().map((folder) => `--extra-data-dir=${folder}`),
  });
  const refreshLauncher = (): void => {
    if (launcher.exists) launcher.write(launch()).catch(showFailure);
  };

  // The editor keeps a terminal's environment per workspace, so each window applies the choice for itself.
  const applyPathChoice = (): void => {
    const isOnPath = globalState.get(ON_PATH_KEY, false);
    setContext(ON_PATH_KEY, isOnPath);
    if (!isOnPath) return environment.clear();
    environment.description = 'Adds the `session-lens` command';
    // Also after the shell has started, since a login shell may set PATH afresh. Git Bash would misread a Windows path.
    const when = { applyAtProcessCreation: true, applyAtShellIntegration: process.platform !== 'win32' };
    environment.append('PATH', delimiter + launcher.folder, when);
  };
  const choosePath = async (isOnPath: boolean, outcome: string): Promise<void> => {
    await globalState.update(ON_PATH_KEY, isOnPath);
    applyPathChoice();
    void vscode.window.showInformationMessage(outcome);
  };

  refreshLauncher();
  applyPathChoice();
  return vscode.Disposable.from(
    onSettingChange(['dataFolders'], refreshLauncher),
    registerEditorServer(launch, (context.extension.packageJSON as { version: string }).version),
    registerCommands({
      async addToOpenCode() {
        await launcher.write(launch());
        await addToOpenCode(launcher.command);
      },
      async addToTerminal() {
        await launcher.write(launch());
        await choosePath(true, 'New terminals have the session-lens command.');
      },
      removeFromTerminal: () => choosePath(false, 'New terminals no longer have the session-lens command.'),
    }),
  );
}
