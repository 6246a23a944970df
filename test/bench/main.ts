// Prints a Markdown table for each suite, with a column for each history.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { downloadFolder } from '../../scripts/support/download-cache';
import { formatCount } from '../../src/shared/format';
import { measureBlame } from './blame';
import { measureCli } from './cli';
import { measureEditor } from './editor';
import { provideHistory } from './histories';
import type { Measurement } from './measurement';
import { measureMcp } from './mcp';
import { measureMeaning } from './meaning';
import { measurePeers } from './peers';
import { warmUp } from './processes';
import { measureQueries } from './queries';
import { measureSql } from './sql';

const SUITES = {
  cli: measureCli,
  peers: measurePeers,
  queries: measureQueries,
  editor: measureEditor,
  mcp: measureMcp,
  sql: measureSql,
  meaning: measureMeaning,
};

const { suites, histories, seed, folder } = new Command('npm run bench --')
  .option('--suites <names...>', 'What to measure', [...Object.keys(SUITES), 'blame'])
  .option(
    '--histories <names...>',
    'What to measure on',
    ['usual', 'heavy'].flatMap((size) => ['1.x', '2.x', 'legacy'].map((layout) => `${size}-${layout}`)),
  )
  .option('--seed <number>', 'For generating the histories', '7')
  .option('--folder <path>', 'Where to keep the histories, about 13 GB')
  .parse()
  .opts();

const show = (value: number | undefined, unit: string) =>
  value === undefined
    ? ''
    : `${value < 10 || unit === '%' ? Number(value.toFixed(1)) : formatCount(value)} ${unit}`.replace(' %', '%');

function printTable(suite: string, headings: string[], columns: Measurement[][]) {
  const line = (cells: string[]) => console.log(`| ${cells.join(' | ')} |`);
  console.log();
  line([suite, ...headings, 'Target']);
  line(['---', ...headings.map(() => '--:'), '--:']);
  for (const { name, unit, target } of new Map(columns.flat().map((row) => [row.name, row])).values()) {
    line([
      name,
      ...columns.map((column) => show(column.find((row) => row.name === name)?.value, unit)),
      show(target, unit),
    ]);
  }
}

const results = new Map<string, Measurement[][]>(
  suites.filter((suite) => suite !== 'blame').map((suite) => [suite, []]),
);
for (const name of results.size > 0 ? histories : []) {
  const history = provideHistory(folder ?? downloadFolder(`histories-${seed}`), name, Number(seed));
  const cacheDir = mkdtempSync(join(tmpdir(), 'session-lens-bench-'));
  try {
    for (const [suite, columns] of results) {
      console.error(`Measuring ${suite} on ${name}`);
      warmUp({ ...history, cacheDir });
      columns.push(await SUITES[suite]({ ...history, cacheDir }));
      // A long run may be cut short, so each result is shown as it comes.
      for (const row of columns.at(-1)!) console.error(`  ${row.name}: ${show(row.value, row.unit)}`);
    }
  } finally {
    rmSync(cacheDir, { recursive: true, force: true });
  }
}
console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}, seed ${seed}`,
);
for (const [suite, columns] of results) printTable(suite, histories, columns);
if (suites.includes('blame')) printTable('blame', ['Result'], [await measureBlame(Number(seed))]);
