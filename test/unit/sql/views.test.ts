import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fillIn, READY_QUERIES } from '../../../src/shared/ready-queries';
import { readJson, unpackFixture } from '../../support/fixtures';
import { useOwnEnvironment } from '../../support/own-environment';
import { threadedLensOn } from '../../support/threaded-lens';
import { command, edit, NOON, WrittenHistory } from '../../support/written-history';

useOwnEnvironment();

function selectOn(dataDir) {
  const lens = threadedLensOn(dataDir);
  return async (statement) => (await lens.ask('sql', { statement })).rows;
}

/** The text, reasoning and tool parts that OpenCode's own export shows, as [message id, type, text or tool]. */
function exportedParts(root, sessionId) {
  return readJson(root, 'oracle/export', `${sessionId}.json`).messages.flatMap((message) => {
    const own =
      message.type === 'user' ? [{ type: 'text', text: message.text }] : (message.parts ?? message.content ?? []);
    return own
      .filter(({ type }) => ['text', 'reasoning', 'tool'].includes(type))
      .map((part) => [(message.info ?? message).id, part.type, part.text ?? part.tool ?? part.name]);
  });
}

describe.each(['json-1.1.65', 'v1-1.19.5', 'v2-2.2.5', 'v2-part-rows-DERIVED'])('%s', (name) => {
  const { root, dataDir, ids } = unpackFixture(name);
  const select = selectOn(dataDir);
  const id = ids['fix-total'];
  const parts = exportedParts(root, id);

  test("sessions and parts are those of OpenCode's export", async () => {
    const exported = readdirSync(join(root, 'oracle/export')).map((file) => [file.replace('.json', '')]);
    expect((await select('SELECT id FROM opencode.sessions')).sort()).toEqual(exported.sort());
    expect(
      await select(`SELECT message_id, data ->> 'type', coalesce(json_as_text(data, 'text'), json_as_text(data, 'tool'))
                    FROM opencode.parts WHERE session_id = '${id}'`),
    ).toEqual(parts);
  });

  test('the documented lookups and the count run as written', async () => {
    expect(
      await select(
        "SELECT id, message_id, session_id, json_as_text(data, 'type') AS part_type FROM opencode.parts LIMIT 5",
      ),
    ).toEqual(
      Array(5).fill([/^msg_.+:\d+$/, /^msg_/, /^ses_/, /^[a-z]+$/].map((pattern) => expect.stringMatching(pattern))),
    );
    const times = await select(
      `SELECT id, time_created FROM opencode.parts WHERE session_id = '${id}' ORDER BY time_created ASC LIMIT 25`,
    );
    expect(times.map(([part]) => part.split(':')[0])).toEqual(parts.map(([message]) => message));
    expect(
      await select("SELECT id, session_id FROM opencode.parts WHERE json_as_text(data, 'type') = 'text' LIMIT 25"),
    ).toHaveLength(25);
    expect(
      await select(
        `SELECT json_as_text(data, 'text') AS body FROM opencode.parts WHERE session_id = '${id}' AND json_as_text(data, 'type') = 'text' ORDER BY time_created ASC LIMIT 5`,
      ),
    ).toEqual(
      parts
        .filter(([, type]) => type === 'text')
        .slice(0, 5)
        .map(([, , text]) => [text]),
    );

    const counts = await select(
      "SELECT json_as_text(data, 'type') AS part_type, COUNT(*) AS n FROM opencode.parts GROUP BY 1 ORDER BY n DESC",
    );
    const all = readdirSync(join(root, 'oracle/export')).flatMap((file) =>
      exportedParts(root, file.replace('.json', '')),
    );
    expect(Object.fromEntries(counts).reasoning).toBe(all.filter(([, type]) => type === 'reasoning').length);
    const everyId = await select('SELECT id FROM opencode.parts LIMIT 200');
    expect(new Set(everyId.flat()).size).toBe(counts.reduce((sum, [, count]) => sum + count, 0));
  });
});

describe('a history that is large enough to be read in batches', () => {
  const SESSIONS = 130;
  const history = new WrittenHistory('1.x');
  for (let n = 1; n <= SESSIONS; n++) {
    history.session(`ses_${n}`, { at: NOON + n * 60_000 }).prompt(`ses_${n}`, `Question ${n}`);
    history.reply(`ses_${n}`, {
      cost: n,
      text: `Answer ${n}`,
      calls: [command(`make ${n}`, 'built', n % 2), edit(`/work/shop/f${n}.ts`)],
    });
  }
  const todos = [{ content: 'Ship', status: 'pending' }];
  history.reply('ses_7', { cost: 0, input: 0, output: 0, calls: [{ tool: 'todowrite', input: { todos } }] });
  const select = selectOn(history.fork('ses_9', 'ses_fork', NOON + 1e9).save().dataDir);
  const total = (SESSIONS * (SESSIONS + 1)) / 2;

  test('what a fork copied counts once in requests, calls and touches, and shows in its transcript', async () => {
    expect(await select('SELECT count(*), sum(cost), sum(tokens_input) FROM opencode.requests')).toEqual([
      [SESSIONS, total, SESSIONS * 100],
    ]);
    expect(
      await select("SELECT count(*), sum(status = 'failed') FROM opencode.tool_calls WHERE kind = 'command'"),
    ).toEqual([[SESSIONS, SESSIONS / 2]]);
    expect(await select("SELECT session_id, kind FROM opencode.file_touches WHERE path LIKE '%/f9.ts'")).toEqual([
      ['ses_9', 'edited'],
    ]);
    expect(await select("SELECT role, text, inherited FROM opencode.messages WHERE session_id = 'ses_fork'")).toEqual([
      ['user', 'Question 9', 1],
      ['assistant', 'Answer 9', 1],
    ]);
    expect(await select('SELECT * FROM opencode.todos')).toEqual([['ses_7', 0, 'Ship', 'pending']]);
  });

  test('a statement gets every field that it can observe, however it asks', async () => {
    const last = "FROM opencode.parts WHERE session_id || '' = 'ses_99' AND role = 'user'";
    for (const value of [
      "json_as_text(data, 'text')",
      "data ->> '$.text'",
      'json_extract("DATA", \'$.text\')',
      "json_as_text(data, 'te' || 'xt')",
      "(SELECT value FROM json_each(data) WHERE key = 'text')",
    ])
      expect(await select(`SELECT ${value} ${last}`)).toEqual([['Question 99']]);
    expect((await select(`SELECT * ${last}`))[0].at(-1)).toBe('{"type":"text","text":"Question 99"}');
    expect(
      await select(
        "SELECT sum(substr(json_as_text(data, 'input.command'), 6)) FROM opencode.parts WHERE NOT inherited",
      ),
    ).toEqual([[total]]);
  });

  test('views can be joined on any column, and to themselves', async () => {
    expect(
      await select(
        'SELECT count(*), sum(r.cost) FROM opencode.tool_calls c JOIN opencode.requests r USING (message_id)',
      ),
    ).toEqual([[SESSIONS * 2, total * 2]]);
    expect(
      await select(
        'SELECT count(*) FROM opencode.requests a WHERE cost > (SELECT max(cost) FROM opencode.requests b WHERE b.time < a.time)',
      ),
    ).toEqual([[SESSIONS - 1]]);
  });

  test('the ready queries give the sessions that they promise', async () => {
    const answers = { 'Text in the title': 'OF SES_42' };
    const firsts = [];
    for (const query of READY_QUERIES)
      firsts.push((await select(fillIn(query, answers[query.asksFor] ?? 'f13.ts')))[0][0]);
    expect(firsts).toEqual(['ses_fork', 'ses_42', 'ses_130', 'ses_7', expect.stringMatching(/^ses_/), 'ses_13']);
    expect(await select(fillIn(READY_QUERIES[1], "'); $& --"))).toEqual([]);
  });
});

test('a statement sees what was written since the one before', async () => {
  const history = new WrittenHistory('2.x').session('ses_a').prompt('ses_a', 'one').save();
  const select = selectOn(history.dataDir);
  expect(await select('SELECT text FROM messages')).toEqual([['one']]);
  history.prompt('ses_a', 'two').session('ses_b').prompt('ses_b', 'drei ✨').save();
  expect(await select('SELECT text FROM messages')).toEqual([['one'], ['two'], ['drei ✨']]);
});

test('a lookup is current although the cache is in use', async () => {
  const history = new WrittenHistory('2.x').session('ses_a').reply('ses_a', { cost: 1 }).save();
  const lens = threadedLensOn(history.dataDir);
  const costs = async () => (await lens.ask('sql', { statement: 'SELECT cost FROM requests' })).rows.flat();
  await lens.ask('maintain-cache', {});
  expect(await costs()).toEqual([1]);
  history.reply('ses_a', { cost: 2 }).session('ses_b').reply('ses_b', { cost: 3 }).save();
  expect(await costs()).toEqual([1, 2, 3]);
});

test('a long session comes whole and in order, though it is read in pieces', async () => {
  const history = new WrittenHistory('2.x').session('ses_a');
  const costs = Array.from({ length: 101 }, (_, index) => index + 1);
  for (const cost of costs) history.reply('ses_a', { cost });
  const select = selectOn(history.save().dataDir);
  expect((await select('SELECT cost FROM requests')).flat()).toEqual(costs);
  const pairs =
    "FROM requests a JOIN requests b ON a.cost = b.cost + 50 WHERE a.session_id = 'ses_a' AND b.session_id = 'ses_a'";
  expect(await select(`SELECT count(*) ${pairs}`)).toEqual([[51]]);
});

test('json_as_text gives text, or NULL where there is no such field', async () => {
  const select = selectOn(new WrittenHistory('2.x').save().dataDir);
  const keys = ['n', 'list[1].a', '$.list', 'absent', 'constructor'].map(
    (key) => `json_as_text('{"n":1,"list":[0,{"a":true}]}', '${key}')`,
  );
  expect(await select(`SELECT ${keys}, json_as_text('not JSON', 'n'), json_as_text(NULL, 'n')`)).toEqual([
    ['1', 'true', '[0,{"a":true}]', null, null, null, null],
  ]);
});
