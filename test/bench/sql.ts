// The SQL console's targets: five lookups, and a count over every part.
import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { projectRoot } from '../../scripts/support/project';
import { QueryClient } from '../../src/worker/client';

export interface Figure {
  name: string;
  value: number;
  unit: 'ms' | 'MB';
  target?: number;
}

interface Subject {
  dataDir: string;
  cacheDir: string;
  facts: { typicalSessionId: string };
}

const RUNS = 5;
const COUNT =
  "SELECT json_as_text(data, 'type') AS part_type, COUNT(*) AS n FROM opencode.parts GROUP BY 1 ORDER BY n DESC";
/** Makes a process print its peak memory, in kB, as it ends. */
const REPORT_PEAK = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS));`;

function lookups(sessionId: string): Record<string, string> {
  return {
    'first parts':
      "SELECT id, message_id, session_id, json_as_text(data, 'type') AS part_type FROM opencode.parts LIMIT 5",
    "a session's parts": `SELECT id, time_created FROM opencode.parts WHERE session_id = '${sessionId}' ORDER BY time_created ASC LIMIT 25`,
    'first text parts': "SELECT id, session_id FROM opencode.parts WHERE json_as_text(data, 'type') = 'text' LIMIT 25",
    "a session's text": `SELECT json_as_text(data, 'text') AS body FROM opencode.parts WHERE session_id = '${sessionId}' AND json_as_text(data, 'type') = 'text' ORDER BY time_created ASC LIMIT 5`,
    '200 part ids': 'SELECT id FROM opencode.parts LIMIT 200',
  };
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** As the editor runs them: through its worker, which has listed the sessions already. */
async function measureLookups({ dataDir, cacheDir, facts }: Subject): Promise<Figure[]> {
  const client = new QueryClient(join(projectRoot, 'dist/worker.js'));
  const history = { folders: [dataDir], discover: false, cacheDir };
  const run = (statement: string): Promise<number> =>
    timed(async () => {
      const { rows } = await client.ask(history, 'sql', { statement });
      if (rows.length === 0) throw new Error(`No rows from: ${statement}`);
    });
  try {
    await client.ask(history, 'list-sessions', {});
    const figures: Figure[] = [
      { name: 'SQL: first statement, which starts its thread', value: await run('SELECT 1'), unit: 'ms' },
    ];
    const measure = async (suffix: string): Promise<void> => {
      for (const [name, statement] of Object.entries(lookups(facts.typicalSessionId))) {
        const times: number[] = [];
        while (times.length < RUNS) times.push(await run(statement));
        const median = times.sort((a, b) => a - b)[Math.floor(RUNS / 2)] as number;
        figures.push({ name: `SQL: ${name}${suffix}`, value: median, unit: 'ms', target: 50 });
      }
    };
    await measure(', before indexing');
    await run(COUNT); // opens the index, as the editor does when it starts
    await measure('');
    return figures;
  } finally {
    client.dispose();
  }
}

/** In a process of its own, so that the peak memory is the count's. */
async function measureCount(name: string, { dataDir, cacheDir }: Subject): Promise<Figure[]> {
  const command = [join(projectRoot, 'dist/cli.js'), 'sql', COUNT, '--data-dir', dataDir, '--cache-dir', cacheDir];
  const start = performance.now();
  const { stderr } = await promisify(execFile)(process.execPath, ['--import', REPORT_PEAK, ...command]);
  return [
    { name, value: performance.now() - start, unit: 'ms', target: 5000 },
    {
      name: `${name}, peak memory`,
      value: (Number(/peak (\d+)/.exec(stderr)?.[1]) * 1024) / 1e6,
      unit: 'MB',
      target: 300,
    },
  ];
}

export async function measureSql(subject: Subject): Promise<Figure[]> {
  // A folder of its own, so that the first count finds it empty whatever ran before.
  await mkdir(subject.cacheDir, { recursive: true });
  const cacheDir = await mkdtemp(join(subject.cacheDir, 'sql-'));
  try {
    return [
      ...(await measureCount('SQL: count of parts by type, empty cache', { ...subject, cacheDir })),
      ...(await measureCount('SQL: count of parts by type', { ...subject, cacheDir })),
      ...(await measureLookups({ ...subject, cacheDir })),
    ];
  } finally {
    await rm(cacheDir, { recursive: true, force: true });
  }
}
