import * as vscode from 'vscode';

interface Settings {
  dataFolders: string[];
  'openCode.program': string;
  'openCode.serverAddress': string;
  'codeLens.enabled': boolean;
  'blame.hover': boolean;
  'statusBar.enabled': boolean;
  'budget.daily': number;
  'budget.monthly': number;
  prices: Record<string, unknown>;
}

/** The defaults are in package.json. */
export function setting<Name extends keyof Settings>(name: Name): Settings[Name] {
  // A plain copy, since the editor hands out proxies, which cannot be sent to a worker.
  return JSON.parse(JSON.stringify(vscode.workspace.getConfiguration('sessionLens').get(name))) as Settings[Name];
}

/** Writes where the value in force comes from, so that the change shows. */
export async function changeSetting<Name extends keyof Settings>(name: Name, value: Settings[Name]): Promise<void> {
  const settings = vscode.workspace.getConfiguration('sessionLens');
  await settings.update(name, value, settings.inspect(name)?.workspaceValue === undefined);
}

export function onSettingChange(names: (keyof Settings)[], listener: () => unknown): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (names.some((name) => event.affectsConfiguration(`sessionLens.${name}`))) listener();
  });
}

/** People also write one folder without the brackets, and leave blank entries. */
export function dataFolders(): string[] {
  return [setting('dataFolders') ?? []]
    .flat()
    .map(String)
    .filter((folder) => folder.trim());
}
