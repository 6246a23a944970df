// Other tools on the same files, offline and with a throwaway home folder.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { downloadFolder } from '../../scripts/support/download-cache';
import { findProgram } from '../../scripts/support/programs';
import { type Measurement, median, ms, type Subject } from './measurement';
import { run } from './processes';

const PACKAGES = ['ccusage@20.0.24', '@tokscale/cli-linux-x64-gnu@4.17.0'];

function installPeers() {
  const folder = downloadFolder('peers');
  const modules = join(folder, 'node_modules');
  if (!existsSync(modules)) {
    mkdirSync(folder, { recursive: true });
    run('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', ...PACKAGES]);
  }
  const binaries = join(modules, '@tokscale/cli-linux-x64-gnu/bin');
  return { ccusage: join(modules, '.bin/ccusage'), tokscale: join(binaries, readdirSync(binaries)[0]!) };
}

export async function measurePeers({ dataDir, facts }: Subject): Promise<Measurement[]> {
  const sqlite3 = findProgram('sqlite3');
  if (!sqlite3 || process.platform !== 'linux') throw new Error('The peers need Linux, and the sqlite3 program.');
  const { ccusage, tokscale } = installPeers();
  const HOME = mkdtempSync(join(tmpdir(), 'peers-'));
  const env = {
    HOME,
    XDG_CACHE_HOME: join(HOME, 'cache'),
    XDG_CONFIG_HOME: join(HOME, 'config'),
    XDG_DATA_HOME: dirname(dataDir),
    OPENCODE_DATA_DIR: dataDir,
    TOKSCALE_PRICING_CACHE_ONLY: '1',
  };
  const runTokscale = () => run(tokscale, ['models', '--json', '-c', 'opencode', '--no-spinner'], env).ms;
  const firstTokscale = () => {
    rmSync(HOME, { recursive: true });
    mkdirSync(HOME);
    return runTokscale();
  };
  const sql = (statement: string) => run(sqlite3, [`file:${join(dataDir, 'opencode.db')}?immutable=1`, statement]);
  try {
    const rows = [
      ms('ccusage', await median(5, () => run(ccusage, ['opencode', 'daily', '--json', '--offline'], env).ms)),
      ms('tokscale, first run', await median(3, firstTokscale)),
      ms('tokscale, cached', await median(5, runTokscale)),
    ];
    if (!existsSync(join(dataDir, 'opencode.db'))) return rows;
    const table = sql('.tables part').stdout.trim() === 'part' ? 'part' : 'session_message';
    return [
      ...rows,
      ms(
        '`sqlite3`, LIKE scan',
        await median(
          5,
          (index) => sql(`SELECT count(*) FROM ${table} WHERE data LIKE '%${facts.rareWords[index]}%'`).ms,
        ),
      ),
    ];
  } finally {
    rmSync(HOME, { recursive: true });
  }
}
