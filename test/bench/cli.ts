import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Measurement, median, megabytes, ms, type Subject } from './measurement';
import { runCli } from './processes';

const RUNS = 5;

/** Whole processes, from start to exit. */
export async function measureCli(subject: Subject): Promise<Measurement[]> {
  const { facts, cacheDir } = subject;
  const typical = (...args: string[]) => median(RUNS, () => runCli(subject, ...args).ms);
  const withoutCache = (...args: string[]) => {
    rmSync(cacheDir, { recursive: true, force: true });
    return runCli(subject, ...args);
  };
  const { cost } = withoutCache('token-usage').answer.total;
  if (Math.abs(cost - facts.totals.cost) > 1e-6) throw new Error(`token-usage gave ${cost}, not ${facts.totals.cost}`);

  const rows = [
    ms('`list-sessions`', await typical('list-sessions')),
    megabytes(
      '`list-sessions --limit 0`, peak memory',
      runCli(subject, 'list-sessions', '--limit', '0').megabytes,
      200,
    ),
    ms('`session-transcript`, typical session', await typical('session-transcript', facts.typicalSessionId)),
    ms('`export`, longest session', runCli(subject, 'export', facts.longSessionId, '--format', 'markdown').ms),
    ms('`token-usage`, empty cache', await median(3, () => withoutCache('token-usage').ms)),
    ms('`token-usage`, cached', await typical('token-usage')),
    ms('`file-history`, empty cache', runCli(subject, 'file-history', facts.muchEditedFile).ms),
    ms('`file-history`, cached', await typical('file-history', facts.muchEditedFile)),
  ];
  const indexing = runCli(subject, 'search', facts.rareWords[0]!);
  const files = readdirSync(cacheDir, { recursive: true }).map((name) => statSync(join(cacheDir, String(name))).size);
  return [
    ...rows,
    ms('`search`, empty cache', indexing.ms, 15_000),
    megabytes('`search`, empty cache, peak memory', indexing.megabytes, 500),
    ms('`search`, cached', await median(RUNS, (run) => runCli(subject, 'search', facts.rareWords[run]!).ms)),
    megabytes('The cache on disk', files.reduce((sum, size) => sum + size, 0) / 1e6),
  ];
}
