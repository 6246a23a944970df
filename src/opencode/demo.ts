import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Copies the bundled history and its project to `target`. */
export async function installDemo(bundle: string, target: string): Promise<{ dataDir: string; workspace: string }> {
  await cp(bundle, target, { recursive: true });
  const workspace = join(target, 'shop');
  // How OpenCode ties a checkout to its project. A .git folder cannot itself be committed or packaged.
  await mkdir(join(workspace, '.git'), { recursive: true });
  await writeFile(join(workspace, '.git/opencode'), await readFile(join(bundle, 'project-id')));
  return { dataDir: join(target, 'data'), workspace };
}
