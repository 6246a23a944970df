import { expect, test } from 'vitest';
import { tools } from '../../../src/queries/catalogue';
import { splitStatements, statementAt } from '../../../src/shared/sql-text';
import { cliOn } from '../../support/cli';
import { copiedHome, leakedIn, SECRETS, stateOf } from '../../support/copied-home';
import { damageTable } from '../../support/damage';
import { useOwnEnvironment } from '../../support/own-environment';
import { threadedLensOn } from '../../support/threaded-lens';
import { WrittenHistory } from '../../support/written-history';

useOwnEnvironment();

const { home } = copiedHome();
const lens = threadedLensOn(home);
const run = (statement, more = {}, options = {}) => lens.ask('sql', { statement, ...more }, options);
const NUMBERS = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)';

test.each([
  ['SELECT titel FROM opencode.sessions', /no such column: titel.*opencode\.sessions are: id, title, parent_id/],
  ['SELECT * FROM opencode.credential', /no such table.*sessions, messages, parts, tool_calls/],
  ['SELECT * FROM account', /no such table/],
  ['SELECT * FROM main.session_share', /no such table/],
  ['SELECT FROM', /near "FROM": syntax error/],
  ['DELETE FROM opencode.sessions', /Only SELECT/],
  ['WITH x AS (SELECT 1) DELETE FROM opencode.sessions', /Only SELECT/],
  ['/* SELECT */ PRAGMA query_only = OFF', /Only SELECT/],
  ["ATTACH 'opencode.db' AS real", /Only SELECT/],
  ['SELECT 1; DROP TABLE opencode.sessions', /one statement at a time/],
  ['-- nothing', /no statement/],
])('%s is refused with its cause, and changes nothing', async (statement, cause) => {
  const before = stateOf(home);
  await expect(run(statement)).rejects.toThrow(cause);
  expect((await run('SELECT count(*) FROM opencode.sessions; -- done')).rows).toEqual([[2]]);
  expect(stateOf(home)).toEqual(before);
});

test('a runaway statement ends on cancel and at each cap, and the next one runs', async () => {
  const endless = `${NUMBERS} SELECT count(*) FROM n`;
  await expect(run(endless, {}, { signal: AbortSignal.timeout(300) })).rejects.toThrow(/aborted/);
  await expect(run(endless, { timeout: 0.3 })).rejects.toThrow(/time cap/);
  await expect(run(`${NUMBERS} SELECT zeroblob(4e6) || i AS big FROM n ORDER BY big`)).rejects.toThrow(
    /memory cap of 512 MB/,
  );
  expect(await run(`${NUMBERS} SELECT i FROM n`, { limit: 2 })).toEqual({
    columns: ['i'],
    rows: [[1], [2]],
    warnings: ['The result was cut after 2 rows, at the row limit.'],
  });
  const { rows, warnings } = await run(`${NUMBERS} SELECT zeroblob(4e6) FROM n`, { limit: 0 });
  expect([rows.length, ...warnings]).toEqual([6, expect.stringContaining('50,000,000 characters')]);
});

test.each(['1.x', '2.x'])('no view of a %s history gives a planted secret, whole or cut up', async (release) => {
  const own = threadedLensOn(copiedHome(release).home);
  const views = ['sessions', 'messages', 'parts', 'tool_calls', 'file_touches', 'requests', 'todos', 'projects'];
  const answers = [];
  for (const statement of [
    ...views.map((view) => `SELECT * FROM opencode.${view}`),
    "SELECT json_as_text(data, 'input.password'), upper(data), substr(json_as_text(data, 'text'), 280) FROM opencode.parts",
    "SELECT replace(title, 'sk-', '') FROM opencode.sessions",
  ])
    answers.push(await own.ask('sql', { statement }));
  expect(leakedIn(answers)).toEqual([]);
  expect(JSON.stringify(answers)).toContain('Deploy with [secret masked]');
  const probe = `SELECT count(*) FROM opencode.parts WHERE instr(data, '${SECRETS.authKey}')`;
  expect((await own.ask('sql', { statement: probe })).rows).toEqual([[0]]);
});

test('a session that cannot be read is a warning, never a silent zero', async () => {
  const history = new WrittenHistory('1.x').session('s').prompt('s', 'Hello').save();
  damageTable(history.database, 'message');
  const { rows, warnings } = await threadedLensOn(history.dataDir).ask('sql', {
    statement: 'SELECT id FROM opencode.parts',
  });
  expect([rows, warnings]).toEqual([[], [expect.stringContaining(`Cannot read ${history.database}`)]]);
});

test('the command line prints columns and rows, keeps escapes off the terminal, and fails with 2 on a bad statement', async () => {
  const cli = cliOn(home);
  const statement = "SELECT title, NULL AS title, 1.5 AS '>n\x1b[2J' FROM opencode.sessions WHERE id = 'ses_other'";
  expect(await cli.json('sql', 'SELECT 1 AS a, NULL AS b')).toMatchObject({
    columns: ['a', 'b'],
    rows: [[1, null]],
  });
  const { stdout } = await cli.run('sql', statement);
  expect(stdout).toMatch(/^title +title +>n.*\n=1\+1 <img.* NULL +1\.5\n$/);
  expect(stdout).not.toContain('\x1b');
  expect(await cli.run('sql', 'SELECT nope')).toMatchObject({ code: 2, stderr: 'error: no such column: nope.\n' });
});

test('SQL, the audit and the storage report are not offered to agents', () => {
  expect(['sql', 'audit', 'storage', 'search'].filter((name) => name in tools)).toEqual(['search']);
});

test('a semicolon in a string, a name or a comment does not end a statement', () => {
  const script = `-- first;\nSELECT ';', "a;b" /* ; */ FROM t;\n\n-- second\nSELECT 'it''s'; SELECT 3;\n`;
  const [first, second, third] = [`SELECT ';', "a;b" /* ; */ FROM t`, "SELECT 'it''s'", 'SELECT 3'];
  expect(splitStatements(script).map(({ text }) => text)).toEqual([first, second, third]);
  const cursors = [
    0,
    script.indexOf('t;\n\n') + 2,
    script.indexOf('second'),
    script.indexOf('it'),
    script.indexOf('3'),
    script.length,
  ];
  expect(cursors.map((offset) => statementAt(script, offset))).toEqual([first, first, second, second, third, third]);
});
