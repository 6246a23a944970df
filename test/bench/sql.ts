import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { each, type Measurement, median, megabytes, ms, type Subject, timed } from './measurement';
import { runCli, withWorker } from './processes';

const COUNT =
  "SELECT json_as_text(data, 'type') AS part_type, COUNT(*) AS n FROM opencode.parts GROUP BY 1 ORDER BY n DESC";

const lookups = (sessionId: string) => [
  "SELECT id, message_id, session_id, json_as_text(data, 'type') AS part_type FROM opencode.parts LIMIT 5",
  `SELECT id, time_created FROM opencode.parts WHERE session_id = '${sessionId}' ORDER BY time_created ASC LIMIT 25`,
  "SELECT id, session_id FROM opencode.parts WHERE json_as_text(data, 'type') = 'text' LIMIT 25",
  `SELECT json_as_text(data, 'text') AS body FROM opencode.parts WHERE session_id = '${sessionId}' AND json_as_text(data, 'type') = 'text' ORDER BY time_created ASC LIMIT 5`,
  'SELECT id FROM opencode.parts LIMIT 200',
];

/** As the editor runs them: through its worker, which has listed the sessions already. */
function measureLookups(subject: Subject): Promise<Measurement[]> {
  return withWorker(subject, async (ask) => {
    const run = (statement: string) =>
      timed(async () => {
        if ((await ask('sql', { statement })).rows.length === 0) throw new Error(`No rows from: ${statement}`);
      });
    await ask('list-sessions', {});
    const first = await run('SELECT 1');
    const times = await each(lookups(subject.facts.typicalSessionId), (lookup) => median(5, () => run(lookup)));
    return [
      ms('First statement, which starts its thread', first),
      ms('Slowest of five lookups', Math.max(...times), 50),
    ];
  });
}

/** In a process of its own, so that the peak memory is the count's. */
function measureCount(name: string, subject: Subject): Measurement[] {
  const count = runCli(subject, 'sql', COUNT);
  return [ms(name, count.ms, 5000), megabytes(`${name}, peak memory`, count.megabytes, 300)];
}

export async function measureSql(given: Subject): Promise<Measurement[]> {
  // A folder of its own, so that the first count finds it empty whatever ran before.
  mkdirSync(given.cacheDir, { recursive: true });
  const subject = { ...given, cacheDir: mkdtempSync(join(given.cacheDir, 'sql-')) };
  try {
    const audit = runCli(subject, 'audit');
    rmSync(subject.cacheDir, { recursive: true });
    return [
      ...measureCount('Count of parts by type, empty cache', subject),
      ...measureCount('Count of parts by type', subject),
      ...(await measureLookups(subject)),
      ms('`storage`', runCli(subject, 'storage').ms),
      ms('`audit`, which hashes every file', audit.ms),
    ];
  } finally {
    rmSync(subject.cacheDir, { recursive: true, force: true });
  }
}
