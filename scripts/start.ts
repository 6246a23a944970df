// Opens an editor with the packaged extension in a throwaway profile.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { installDemo } from '../src/opencode/demo';
import { locate } from '../src/opencode/locations';
import { type CodeServer, serveEditor } from './support/code-server';
import { type DesktopEditor, findDesktopEditor, openDesktopEditor } from './support/desktop-editor';
import { Profile } from './support/profile';
import { packagedExtension, projectRoot } from './support/project';
import { runScript } from './support/run-script';

/** What locates the user's history, and what makes the editor's terminal their own. */
const USER_VARIABLES = /^(HOME|USER|SHELL|LANG|TZ|(LC|XDG|OPENCODE)_.+)$/;

runScript(async () => {
  const vsix = packagedExtension();
  const interrupted = interruption();
  const profile = new Profile();
  try {
    const editor = await openEditor(profile, vsix, await prepareFolder(profile));
    console.log('Session Lens is the magnifying glass at the bottom of the activity bar.');
    await Promise.race([editor.exited, interrupted]).finally(() => editor.stop());
  } finally {
    profile.remove();
  }
});

function interruption(): Promise<void> {
  // The listeners stay, as npm and tsx pass on a second copy of the signal that would cut the clean-up short.
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });
}

/** The folder to open: the current one, or the demo's when the user has no history. */
async function prepareFolder(profile: Profile): Promise<string> {
  if (locate({ folders: [], discover: true }).sources.length > 0) {
    console.log('Showing your OpenCode history.');
    // npm runs scripts at the top of the package, and keeps the folder it was called from here.
    return process.env.INIT_CWD ?? process.cwd();
  }
  console.log('No OpenCode history was found, so this shows the demo history.');
  const { dataDir, workspace } = await installDemo(join(projectRoot, 'media/demo'), join(profile.root, 'demo'));
  profile.updateSettings({ 'sessionLens.dataFolders': [dataDir] });
  return workspace;
}

async function openEditor(profile: Profile, vsix: string, folder: string): Promise<DesktopEditor | CodeServer> {
  const desktopProgram = findDesktopEditor();
  if (desktopProgram) {
    console.log('Opening VS Code in a throwaway profile. Close its window or press Ctrl+C to stop.');
    return openDesktopEditor(desktopProgram, { profile, vsix, folder });
  }

  console.log('No desktop VS Code can be opened from here, so code-server is starting instead.');
  const password = randomBytes(12).toString('hex');
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => USER_VARIABLES.test(name)));
  const server = await serveEditor({ profile, vsix, folder, env, password });
  console.log(`\n  Address:  ${server.url}\n  Password: ${password}\n\nPress Ctrl+C to stop.`);
  return server;
}
