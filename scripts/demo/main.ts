// Writes media/demo: an invented history, and the project that it is about.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ScriptedHistory } from '../../test/support/scripted-history';
import { projectRoot } from '../support/project';
import { setStage } from './stage';
import { FIRST_FILES, tell } from './story';

const demo = join(projectRoot, 'media/demo');
for (const folder of ['data', 'shop']) rmSync(join(demo, folder), { recursive: true, force: true });

const history = new ScriptedHistory(join(demo, 'data'), '2.x');
const files: Record<string, string> = { ...FIRST_FILES };
tell(setStage(history, readFileSync(join(demo, 'project-id'), 'utf8'), files));
history.close();

for (const [name, text] of Object.entries(files)) {
  const path = join(demo, 'shop', name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
