import { describe, expect, test, vi } from 'vitest';
import { unpackFixture } from '../../support/fixtures';
import { lensOn } from '../../support/lens';
import { useOwnEnvironment } from '../../support/own-environment';
import { temporaryFolder } from '../../support/temporary';
import { NOON, WrittenHistory } from '../../support/written-history';

useOwnEnvironment();

const IMPORT = NOON + 60_000;

async function transcriptOf({ dataDir }, sessionId) {
  const { messages } = await lensOn(dataDir).ask('session-transcript', { sessionId });
  return messages.map(({ parts, onlyIn }) => [parts[0].text, onlyIn].filter(Boolean).join(' only in '));
}

async function reasonsIn({ dataDir }) {
  const { sessions } = await lensOn(dataDir).ask('browse-sessions', {});
  const labels = ({ reasons }) => reasons.map(({ label }) => label).filter((label) => label !== 'folder missing');
  return Object.fromEntries(sessions.filter((row) => labels(row).length > 0).map((row) => [row.id, labels(row)]));
}

/** Writes `inV1` to the 1.x tables, then `inV2` to the 2.x tables of the same file. */
function upgraded(inV1, inV2, phase = 'completed') {
  const history = new WrittenHistory('both');
  inV1(history);
  history.layout = '2.x';
  inV2(history);
  const progress = { key: 'migration.v1-v2', value: { phase }, time_created: IMPORT, time_updated: IMPORT };
  return history.insert('kv', progress).save();
}

test('a session stored twice is the union of its messages, placed by time, and the newer layout wins ties', async () => {
  const history = upgraded(
    (v1) =>
      v1
        .session('s')
        .prompt('s', 'first, old wording', { id: 'shared' })
        .prompt('s', 'second', { at: IMPORT + 1 })
        .prompt('s', 'fourth', { at: IMPORT + 3 }),
    (v2) =>
      v2
        .session('s')
        .prompt('s', 'first', { id: 'shared' })
        .prompt('s', 'third', { at: IMPORT + 2 }),
  );
  expect(await transcriptOf(history, 's')).toEqual(['first', 'second only in 1.x', 'third', 'fourth only in 1.x']);
});

test('the row that was updated last gives the title', async () => {
  const write = (title, times) => (history) =>
    Object.entries(times).forEach(([id, later]) => history.session(id, { title, time_updated: NOON + later }));
  const history = upgraded(write('1.x', { a: 2, b: 1, tie: 0 }), write('2.x', { a: 0, b: 3, tie: 0 }));
  const { sessions } = await lensOn(history.dataDir).ask('list-sessions', {});
  expect(sessions.map(({ id, title }) => `${id} ${title}`)).toEqual(['b 2.x', 'a 1.x', 'tie 2.x']);
});

describe('a session left only in the 1.x tables', () => {
  const inV1 = (v1) =>
    v1
      .session('kept')
      .session('before')
      .session('after', { time_updated: IMPORT + 1 });
  const inV2 = (v2) => v2.session('kept');

  test('is probably deleted if its last activity came before the import', async () => {
    expect(await reasonsIn(upgraded(inV1, inV2))).toEqual({ before: ['probably deleted'], after: ['1.x only'] });
  });

  test('is not, while the import is under way', async () => {
    expect(await reasonsIn(upgraded(inV1, inV2, 'sessions'))).toEqual({ before: ['1.x only'], after: ['1.x only'] });
  });
});

test.each([
  ['v2-2.2.5', {}],
  ['upgraded-json-to-1.2.1', { renamed: ['probably deleted'] }],
  ['upgraded-1.19.5-to-2.2.5', { renamed: ['probably deleted'] }],
  ['mixed-2.2.5-then-1.19.5', { renamed: ['probably deleted'], 'v1-after-v2': ['1.x only'] }],
])('%s gives the reason for each session that OpenCode may not list', async (name, reasons) => {
  const fixture = unpackFixture(name);
  const expected = Object.entries({ archived: ['archived'], ...reasons });
  expect(await reasonsIn(fixture)).toEqual(
    Object.fromEntries(expected.map(([scenario, labels]) => [fixture.ids[scenario], labels])),
  );
});

test('legacy files that no release imported are labelled so, and not as deleted', async () => {
  const fixture = unpackFixture('json-1.1.65');
  new WrittenHistory('1.x', fixture).session('new', { at: Date.now() }).prompt('new', 'Hello').save();
  const reasons = await reasonsIn(fixture);
  expect(reasons[fixture.ids.qa]).toEqual(['legacy files']);
  expect(reasons.new).toBeUndefined();
});

test('a session only in a channel file names that file', async () => {
  const main = new WrittenHistory('1.x').session('shared').save();
  new WrittenHistory('1.x', { ...main, name: 'opencode-local.db' }).session('shared').session('own').save();
  expect(await reasonsIn(main)).toEqual({ own: ['opencode-local.db'] });
});

test("a session in the user's own history says that its folder is gone", async () => {
  const present = temporaryFolder();
  const history = new WrittenHistory('2.x').session('here', { directory: present });
  history.session('gone', { directory: `${present}/gone` }).save();
  vi.stubEnv('OPENCODE_DB', history.database);
  const lens = lensOn(history.dataDir);
  // The list does not wait long for a folder to answer.
  await expect
    .poll(async () =>
      (await lens.ask('browse-sessions', {})).sessions.map(({ id, reasons }) => [id, reasons[0]?.label]),
    )
    .toEqual([
      ['gone', 'folder missing'],
      ['here', undefined],
    ]);
});

test('messages stay in order where their ids wrap round', async () => {
  const history = new WrittenHistory('1.x').session('s');
  history.prompt('s', 'older', { id: 'msg_ffffff' }).prompt('s', 'newer', { id: 'msg_000000' }).save();
  expect(await transcriptOf(history, 's')).toEqual(['older', 'newer']);
});

test('2.x messages go by their sequence, even where the clock went back', async () => {
  const history = new WrittenHistory('2.x').session('s');
  history.prompt('s', 'first', { at: NOON + 9000 }).prompt('s', 'second', { at: NOON + 1000 });
  expect(await transcriptOf(history.save(), 's')).toEqual(['first', 'second']);
});

test('more sessions than fit one read are all listed', async () => {
  const history = new WrittenHistory('2.x');
  for (let index = 0; index < 2000; index++) history.session(`s${index}`);
  expect((await lensOn(history.save().dataDir).ask('list-sessions', {})).total).toBe(2000);
});

test('both spellings of a Windows folder are one project', async () => {
  const history = new WrittenHistory('1.x').session('old', { directory: 'c:\\Users\\dev\\shop' });
  history.session('new', { directory: 'C:/Users/dev/shop' }).session('other', { directory: 'C:/Users/dev/shop2' });
  const { sessions } = await lensOn(history.save().dataDir).ask('list-sessions', { project: 'C:\\users\\dev\\shop' });
  expect(sessions.map(({ id, directory }) => `${id} ${directory}`)).toEqual([
    'new C:/Users/dev/shop',
    'old C:/Users/dev/shop',
  ]);
});
