import * as vscode from 'vscode';
import type { ServerSettings } from '../../opencode/server/control';
import { setting } from '../settings';

const PASSWORD_KEY = 'serverPassword';

export async function serverSettings(secrets: vscode.SecretStorage): Promise<ServerSettings> {
  const address = setting('openCode.serverAddress').trim() || undefined;
  const program = setting('openCode.program').trim() || 'opencode';
  return { program, address, password: address && (await secrets.get(PASSWORD_KEY)) };
}

export async function setServerPassword(secrets: vscode.SecretStorage): Promise<void> {
  const password = await vscode.window.showInputBox({
    title: 'OpenCode 1.x Server Password',
    prompt: 'The value of OPENCODE_SERVER_PASSWORD. Leave it empty to forget the stored one.',
    password: true,
  });
  if (password !== undefined) await (password ? secrets.store(PASSWORD_KEY, password) : secrets.delete(PASSWORD_KEY));
}
