import {
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { damageTable } from '../../support/damage';
import { unpackFixture } from '../../support/fixtures';
import { lensOn } from '../../support/lens';
import { temporaryFolder } from '../../support/temporary';
import { NOON, runSql, WrittenHistory } from '../../support/written-history';

const healthy = (release = '1.x', id = 'good', place) =>
  new WrittenHistory(release, place).session(id).prompt(id, 'Hello').reply(id, { cost: 2 }).save();

const writtenAt = (path) => healthy('1.x', 'lost', { dataDir: dirname(path), name: basename(path) });

const BAD_FILES = {
  'no database': [(path) => writeFileSync(path, 'Plain text. '.repeat(500)), /not a (SQLite )?database/],
  empty: [(path) => writeFileSync(path, ''), /empty|schema is unknown/],
  'cut short': [(path) => truncateSync(writtenAt(path).database, statSync(path).size / 2), /cut short/],
  'a folder': [(path) => mkdirSync(path), /directory/],
  'a broken link': [(path) => symlinkSync(`${path}.gone`, path), /no such file/],
  "another program's": [(path) => runSql(path, 'CREATE TABLE notes (text)'), /schema is unknown/],
  'without a table': [(path) => writtenAt(path).sql('DROP TABLE part').save(), /has no part table/],
  'without a column': [
    (path) => writtenAt(path).sql('ALTER TABLE message RENAME data TO body').save(),
    /message table has no data column/,
  ],
};

test.each(Object.keys(BAD_FILES))('a file that is %s is named with the cause, and others still show', async (kind) => {
  const [write, cause] = BAD_FILES[kind];
  const { dataDir, database } = healthy();
  const path = join(dataDir, 'opencode-local.db');
  write(path);

  const { total, warnings } = await lensOn(dataDir).ask('token-usage', {});
  expect(total.cost).toBe(2);
  expect(warnings).toEqual([expect.stringContaining(`Cannot read ${path}: `)]);
  expect(warnings[0]).toMatch(cause);
  rmSync(database);
  await expect(lensOn(dataDir).ask('list-sessions', {})).rejects.toThrow(warnings[0]);
});

test.each([
  ['1.2', 'message'],
  ['1.x', 'message'],
  ['2.x', 'session_message'],
])('damaged messages in a %s file are reported, and others still count', async (release, table) => {
  const damaged = healthy(release, 'lost');
  damageTable(damaged.database, table);
  const lens = lensOn([healthy().dataDir, damaged.dataDir]);

  const { total, warnings } = await lens.ask('token-usage', {});
  expect(total.cost).toBe(2);
  expect(warnings).toEqual([
    `Cannot read ${damaged.database}: database disk image is malformed. The content of 1 session is left out.`,
  ]);
  await expect(lens.ask('session-transcript', { sessionId: 'lost' })).rejects.toThrow(damaged.database);
});

test.each([
  ['cut short', '{"info": {"id": "ses_1"', /cut short/],
  ['some other JSON', '{"name": "shop"}', /not a session exported by OpenCode/],
])('an export that is %s is named with the cause', async (_, content, cause) => {
  const path = join(temporaryFolder(), 'session.json');
  writeFileSync(path, content);
  const { sessions, warnings } = await lensOn([healthy().dataDir, path]).ask('list-sessions', {});
  expect(sessions).toHaveLength(1);
  expect(warnings).toEqual([expect.stringContaining(path)]);
  expect(warnings[0]).toMatch(cause);
});

describe.each(['1.x', '2.x'])('in %s', (release) => {
  test('malformed rows are skipped, counted and shown in their place', async () => {
    const history = healthy(release);
    const rows = ['{"role": "assist', '[]', 'null', { role: 'assistant', cost: 'a lot', tokens: {} }];
    rows.forEach((data, index) => history.row('good', 'assistant', data, { id: `bad${index}` }));
    const lens = lensOn(history.reply('good', { cost: 3 }).save().dataDir);
    const warnings = [`Skipped 4 rows in ${history.database}: malformed (bad0, bad1, bad2, …).`];

    expect(await lens.ask('token-usage', {})).toMatchObject({ total: { cost: 5 }, warnings });
    const transcript = await lens.ask('session-transcript', { sessionId: 'good' });
    expect(transcript.messages.map(({ parts }) => parts[0].type).join()).toBe(
      'text,text,skipped,skipped,skipped,skipped,text',
    );
    expect(transcript.warnings).toEqual(warnings);
  });

  test('an oversized row is skipped and reported', async () => {
    const history = healthy(release).row('good', 'assistant', '{}', { id: 'huge' });
    history.sql(`UPDATE ${history.messageTable} SET data = zeroblob(65 * 1024 * 1024) WHERE id = 'huge'`).save();
    expect(await lensOn(history.dataDir).ask('token-usage', {})).toMatchObject({
      total: { cost: 2 },
      warnings: [`Skipped 1 row in ${history.database}: larger than 64 MB (huge).`],
    });
  });

  test('a session row without a time is skipped and reported', async () => {
    const history = healthy(release).session('bad', { time_created: 'yesterday' }).save();
    expect(await lensOn(history.dataDir).ask('list-sessions', {})).toMatchObject({
      sessions: [{ id: 'good' }],
      warnings: [`Skipped 1 row in ${history.database}: malformed (bad).`],
    });
  });

  test.each(["'yesterday'", '1e300'])('a request timed %s counts on the last day of its session', async (time) => {
    const history = healthy(release).reply('good', { id: 'odd', cost: 3 });
    history.sql(`UPDATE ${history.messageTable} SET time_created = ${time} WHERE id = 'odd'`).save();
    const { days } = await lensOn(history.dataDir).ask('daily-token-usage', {});
    expect(days).toMatchObject([{ key: new Date(NOON).toLocaleDateString('sv'), cost: 5 }]);
  });

  test('unknown kinds of message and part are kept', async () => {
    const hologram = { type: 'hologram', depth: 3 };
    const history = new WrittenHistory(release)
      .session('new')
      .row('new', 'oracle', { role: 'oracle', saying: 'Know thyself' })
      .row(
        'new',
        'assistant',
        { role: 'assistant', content: [hologram] },
        { parts: release === '1.x' ? [hologram] : [] },
      )
      .save();
    const { messages, warnings } = await lensOn(history.dataDir).ask('session-transcript', { sessionId: 'new' });
    expect(messages.flatMap(({ parts }) => parts)).toEqual([
      { type: 'unknown', name: 'oracle', json: expect.stringContaining('Know thyself') },
      { type: 'unknown', name: 'hologram', json: expect.stringContaining('"depth": 3') },
    ]);
    expect(warnings).toEqual([]);
  });
});

test('a 1.x prompt with oversized diffs keeps its text', async () => {
  const history = new WrittenHistory('1.x')
    .session('s')
    .prompt('s', 'Reformat everything', { id: 'prompt' })
    .reply('s', { more: { parentID: 'prompt' } })
    .sql("UPDATE message SET data = zeroblob(65 * 1024 * 1024) WHERE id = 'prompt'")
    .save();
  const { messages } = await lensOn(history.dataDir).ask('session-transcript', { sessionId: 's' });
  expect(messages[0]).toMatchObject({ role: 'user', parts: [{ text: 'Reformat everything' }] });
});

test('legacy files that are cut short are skipped and reported', async () => {
  const { dataDir, ids } = unpackFixture('json-1.1.65');
  const storage = join(dataDir, 'storage');
  const sessionFile = readdirSync(join(storage, 'session'), { recursive: true }).find((name) =>
    name.includes(ids.empty),
  );
  const reply = join(storage, 'message', ids.qa, readdirSync(join(storage, 'message', ids.qa)).sort()[1]);
  const before = await lensOn(dataDir).ask('token-usage', {});
  const { id, cost } = JSON.parse(readFileSync(reply, 'utf8'));
  for (const file of [join(storage, 'session', sessionFile), reply]) truncateSync(file, 40);

  expect(await lensOn(dataDir).ask('token-usage', {})).toMatchObject({
    total: { cost: expect.closeTo(before.total.cost - cost, 9) },
    warnings: [`Skipped 2 rows in ${storage}: malformed (${ids.empty}, ${id}).`],
  });
});

test('an unknown session id is named, with any source that could not be read', async () => {
  const { dataDir } = healthy();
  writeFileSync(join(dataDir, 'opencode-dev.db'), 'Plain text. '.repeat(500));
  await expect(lensOn(dataDir).ask('session-transcript', { sessionId: 'ses_x' })).rejects.toThrow(
    /No session has the id ses_x\. Cannot read .*opencode-dev\.db/,
  );
});
