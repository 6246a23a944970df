// Measures recall@5 of the product's own search: tsx test/bench/search-recall.ts DATA_FOLDER WORK_FOLDER [SET]
// DATA_FOLDER holds dev.json. WORK_FOLDER keeps the histories and their indexes, which take minutes to build.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Lens } from '../../src/queries/lens';
import { distinct } from '../../src/shared/collections';
import { TaskPool } from '../../src/worker/task-pool';
import { ScriptedHistory } from '../support/scripted-history';

interface Text {
  id: string;
  set: string;
  text: string;
}

const [dataFolder, workFolder, onlySet] = process.argv.slice(2);
if (!dataFolder || !workFolder) throw new Error('Give the data folder and a work folder.');
const data: { docs: Text[]; queries: (Text & { relevant: string[] })[] } = JSON.parse(
  readFileSync(join(dataFolder, 'dev.json'), 'utf8'),
);

/** Each document is the one prompt of an untitled session, whose folder is named after the document. */
function writeHistory(dataDir: string, docs: Text[]): void {
  const history = new ScriptedHistory(dataDir, '1.x');
  for (const { id, text } of docs) {
    history.session({ title: 'New session - 2026-01-10T12:00:00.000Z', directory: `/${id}`, projectId: 'eval' }, text);
  }
  history.close();
}

for (const set of onlySet ? [onlySet] : distinct(data.docs.map((doc) => doc.set))) {
  const dataDir = join(workFolder, set);
  const inSet = (text: Text) => text.set === set;
  if (!existsSync(dataDir)) writeHistory(dataDir, data.docs.filter(inSet));
  const lens = new Lens({ folders: [dataDir], discover: false, cacheDir: join(dataDir, 'cache') }, new TaskPool());
  await lens.ask('enable-semantic', {});
  const queries = data.queries.filter(inSet);
  for (const mode of ['words', 'hybrid'] as const) {
    const found: boolean[] = [];
    for (const { text, relevant } of queries) {
      const { hits } = await lens.ask('search', { query: text, mode });
      found.push(hits.slice(0, 5).some(({ directory }) => relevant.includes(directory.slice(1))));
    }
    const recall = (own: boolean[]) => `${(own.filter(Boolean).length / own.length).toFixed(3)} of ${own.length}`;
    const half = (parity: number) => recall(found.filter((_, index) => index % 2 === parity));
    console.log(`${set} ${mode}: tuning half ${half(0)}, held-out half ${half(1)}, all ${recall(found)}`);
  }
  lens.close();
}
