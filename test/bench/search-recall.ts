// Measures recall@5 of the product's own search: tsx test/bench/search-recall.ts DATA_FOLDER WORK_FOLDER [SET]
// DATA_FOLDER holds dev.json. WORK_FOLDER keeps the histories and their indexes, which take minutes to build.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { Lens } from '../../src/queries/lens';
import { distinct } from '../../src/shared/collections';
import { runsOf } from '../../src/shared/words';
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

/** The yardstick: SQLite's BM25, where any word may match. The product's word search wants them all. */
function bm25On(docs: Text[]) {
  const sqlite = new DatabaseSync(':memory:');
  sqlite.exec('CREATE VIRTUAL TABLE docs USING fts5(id UNINDEXED, text)');
  const insert = sqlite.prepare('INSERT INTO docs VALUES (?, ?)');
  for (const { id, text } of docs) insert.run(id, text);
  const select = sqlite.prepare('SELECT id FROM docs WHERE docs MATCH ? ORDER BY rank LIMIT 5');
  return (query: string): string[] => select.all(`"${runsOf(query).join('" OR "')}"`).map(({ id }) => id);
}

for (const set of onlySet ? [onlySet] : distinct(data.docs.map((doc) => doc.set))) {
  const dataDir = join(workFolder, set);
  const inSet = (text: Text) => text.set === set;
  if (!existsSync(dataDir)) writeHistory(dataDir, data.docs.filter(inSet));
  const lens = new Lens({ folders: [dataDir], discover: false, cacheDir: join(dataDir, 'cache') }, new TaskPool());
  await lens.ask('enable-semantic', {});
  const queries = data.queries.filter(inSet);
  const product = (mode: 'words' | 'hybrid') => async (query: string) =>
    (await lens.ask('search', { query, mode })).hits.map(({ directory }) => directory.slice(1));
  const methods = { bm25: bm25On(data.docs.filter(inSet)), words: product('words'), hybrid: product('hybrid') };
  for (const [name, search] of Object.entries(methods)) {
    const found: boolean[] = [];
    for (const { text, relevant } of queries) {
      found.push((await search(text)).slice(0, 5).some((id) => relevant.includes(id)));
    }
    const recall = (own: boolean[]) => `${(own.filter(Boolean).length / own.length).toFixed(3)} of ${own.length}`;
    const half = (parity: number) => recall(found.filter((_, index) => index % 2 === parity));
    console.log(`${set} ${name}: tuning half ${half(0)}, held-out half ${half(1)}, all ${recall(found)}`);
  }
  lens.close();
}
