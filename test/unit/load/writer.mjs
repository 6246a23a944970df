// Adds replies as OpenCode does, each costing 1 and saying "zanzibar", and tidies the file now and then.
import { randomInt, randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';

const [path, layout, ...chores] = process.argv.slice(2);
const sqlite = new DatabaseSync(path);
sqlite.exec('PRAGMA busy_timeout = 60000; PRAGMA synchronous = OFF');
const sessionTable = layout === '2.x' ? 'session_v2' : 'session';
const sessions = sqlite.prepare(`SELECT id FROM ${sessionTable} ORDER BY id LIMIT 20`).all();
const tokens = { input: 100, output: 0, reasoning: 0, cache: { read: 0, write: 0 } };
const part = { type: 'text', text: 'zanzibar' };

function reply(session) {
  const [id, now] = [`written_${randomUUID()}`, Date.UTC(2100, 0)];
  const row = `'${session}', ${now}, ${now}`;
  const data = JSON.stringify({ role: 'assistant', cost: 1, tokens, content: [part] });
  const columns = 'id, session_id, time_created, time_updated, data';
  const insert =
    layout === '2.x'
      ? `INSERT INTO session_message (${columns}, type, seq) SELECT '${id}', ${row}, '${data}', 'assistant', max(seq) + 1
           FROM session_message WHERE session_id = '${session}';
         UPDATE session_v2 SET cost = cost + 1 WHERE id = '${session}'`
      : `INSERT INTO message (${columns}) VALUES ('${id}', ${row}, '${data}');
         INSERT INTO part (${columns}, message_id) VALUES ('${id}', ${row}, '${JSON.stringify(part)}', '${id}')`;
  sqlite.exec(`BEGIN IMMEDIATE; ${insert};
    UPDATE event_sequence SET seq = seq + 1 WHERE aggregate_id = '${session}'; COMMIT`);
}

process.on('disconnect', () => process.exit());
for (let step = 0; ; step++) {
  reply(sessions[randomInt(sessions.length)].id);
  if (step === 0) process.send('ready');
  if (step % 5 === 1) sqlite.exec(chores[randomInt(chores.length)]);
  await setTimeout(randomInt(60));
}
