// Seeded odd input, from the stored bytes or the typed text through to the answer.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { catalogue } from '../../../src/queries/catalogue';
import { InputError } from '../../../src/queries/query';
import { FILTER_NAMES } from '../../../src/queries/search/syntax';
import { checksum, viewOf, ZERO } from '../../../src/sqlite/checksum';
import { QueryClient } from '../../../src/worker/client';
import { Random } from '../../bench/generator/random';
import { lensOn } from '../../support/lens';
import { LAYOUTS } from '../../support/scripted-history';
import { temporaryFolder } from '../../support/temporary';
import { command, edit, literal, WrittenHistory } from '../../support/written-history';
import { crashedDatabase, FRAME_BYTES, items, readSum, WAL_MODE } from '../sqlite/databases';
import { everyQuestion } from './every-question';
import { sized } from './histories';

const client = new QueryClient(join(import.meta.dirname, '../../../dist/worker.js'));
afterAll(() => client.dispose());

const textOf = (pieces: string[], maxLength: number) =>
  fc
    .array(
      fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: 'binary', maxLength: 3 })),
      {
        maxLength,
        size: 'max',
      },
    )
    .map((chosen) => chosen.join(''));

/** Each question gets an answer of its declared shape from the worker. Returns them by name. */
async function askEverything(dataDir: string, path = '/work/shop/a.txt') {
  const places = { folders: [dataDir], discover: false, cacheDir: temporaryFolder() };
  const answers = {};
  for (const [name, question] of everyQuestion({ sessionId: 's', messageId: 'odd', path })) {
    answers[name] = await client.ask(places, name, question).catch((error) => expect.fail(`${name}: ${error.stack}`));
    expect(catalogue[name].output.safeParse(answers[name]).error?.issues, name).toBeUndefined();
    expect(answers[name].warnings.join(), name).not.toContain('Cannot read');
  }
  client.forget(places);
  return answers;
}

test('any query is answered, or refused as bad input', async () => {
  const history = new WrittenHistory('1.x').session('s').prompt('s', 'zanzibar or 数据 near');
  const lens = lensOn(history.reply('s', { calls: [command('rm -rf a'), edit('a.txt')] }).save().dataDir);
  const pieces = [
    ...FILTER_NAMES.flatMap((name) => [` ${name}:`, ` ${name}:`.toUpperCase()]),
    ...'"“”„-*^():\\/%_\'\0\n   ',
    ...[
      'zanzibar',
      'a',
      ' OR ',
      ' NOT ',
      ' NEAR/2 ',
      '数',
      '据',
      'İ',
      '\u0301',
      '\ud800',
      'ﬃ',
      ' -rf',
      'user',
      'error',
    ],
    ...['7d', '99999999999d', '2026-13-45', '__proto__', 'constructor', '½', 'ſ'],
  ];
  const repeated = FILTER_NAMES.flatMap((name) =>
    [(index) => index, () => 'user'].map((valueAt) =>
      Array.from({ length: 1400 }, (_, index) => `${name}:${valueAt(index.toString(36))}`)
        .join(' ')
        .slice(0, 9999),
    ),
  );
  const property = fc.asyncProperty(textOf(pieces, 8), async (query) => {
    await lens.ask('search', { query }).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });
  });
  const examples = repeated.map((query) => [query] as [string]);
  await fc.assert(property, { seed: 1, numRuns: sized(600, 30_000), examples });
});

test.each(LAYOUTS)('in %s, every question is answered whatever a patch says', async (layout) => {
  const headers = ['Add File', 'Update File', 'Delete File', 'Move to'].map((verb) => `\n*** ${verb}: `);
  const pieces = [
    ...headers.flatMap((header) => [header, `${header}a.txt\n`]),
    ...['\n*** End Patch', '\n*** End of File', '\n@@', '\n@@ -1,2 +1,9999999999 @@\n', '\n@@ -0 +0,0 @@\n'],
    ...[
      '\n@@ -1 +99999999999 @@\n-a\n+b\n',
      '--- a\n+++ b\n',
      '\n+zanzibar',
      '\n-a',
      '\n ',
      '\n\\',
      '\r',
      '..',
      '/',
      '\0',
    ],
  ];
  const history = new WrittenHistory(layout).session('s').prompt('s', 'Go', { id: 'odd' });
  const patches = fc.sample(fc.tuple(textOf(pieces, 12), textOf(pieces, 6)), { seed: 1, numRuns: sized(200, 3000) });
  for (const [patchText, patch] of patches) {
    const metadata = { diff: patch, files: [{ filePath: 'a.txt', patch }] };
    history.reply('s', {
      calls: [
        { tool: 'patch', input: { patchText }, metadata },
        { ...edit('a.txt'), metadata },
      ],
    });
  }
  const answers = await askEverything(history.save().dataDir);
  expect(answers['token-usage'].total.cost).toBe(patches.length);
});

test.each(LAYOUTS)('in %s, every question is answered whatever the fields of rows hold', async (layout) => {
  const random = new Random(1);
  const odd = [
    null,
    true,
    -1,
    0.5,
    1e300,
    -1e300,
    8.7e15,
    '',
    '\0',
    '__proto__',
    'constructor',
    [],
    {},
    { toString: 1 },
  ];
  const history = new WrittenHistory(layout).session('s').prompt('s', 'Go', { id: 'odd' });
  const { insert } = history;
  // Costs and tokens stay as they are, so that their sum is known.
  const spoil = (key, value) =>
    /^(|cost|role)$/.test(key) || !random.chance(0.08) ? value : structuredClone(random.pick(odd));
  history.insert = (table, { data, ...row }) => {
    const { tokens } = data;
    return insert.call(history, table, { ...row, data: { ...JSON.parse(JSON.stringify(data, spoil)), tokens } });
  };
  const todo = { tool: 'todowrite', input: { todos: [{ content: 'x', status: 'pending' }] } };
  const task = { tool: 'task', input: { description: 'x' }, metadata: { sessionId: 's' } };
  const read = { tool: 'read', input: { filePath: 'a.txt', limit: 1 }, output: '1: zanzibar' };
  const replies = sized(150, 3000);
  for (let index = 0; index < replies; index++) {
    history
      .prompt('s', 'zanzibar')
      .reply('s', { thought: 'x', calls: [command('ls', 'x', 1), edit('a.txt'), todo, task, read] });
  }
  const answers = await askEverything(history.save().dataDir);
  expect(answers['token-usage'].total).toMatchObject({ cost: replies, input: 100 * replies });
});

test.each(LAYOUTS)('in %s, JSON nested a million deep is cut, and the rest of its row counts', async (layout) => {
  const history = new WrittenHistory(layout).session('s').prompt('s', 'Go');
  history.reply('s', {
    id: 'odd',
    cost: 3,
    text: 'zanzibar',
    thought: 'UNKNOWN',
    calls: [{ tool: 'x', input: { a: 'DEEP' } }],
  });
  const deep = literal(`${'[{"a":'.repeat(500_000)}"]"${'}]'.repeat(500_000)}`);
  history.sql(`UPDATE ${layout === '2.x' ? 'session_message' : 'part'} SET data =
    replace(replace(replace(data, '"UNKNOWN"', '"DEEP"'), '"reasoning",', '"hologram",'), '"DEEP"', ${deep})`);
  const answers = await askEverything(history.save().dataDir);
  expect(answers['token-usage'].total.cost).toBe(3);
  expect(answers['search'].hits).toHaveLength(1);
  expect(JSON.stringify(answers['session-transcript'])).toContain('(nested too deeply)');
});

test('a log with valid checksums and any page numbers and sizes gives an answer or a plain error', async () => {
  const path = crashedDatabase(`${WAL_MODE} ${items(20)}`, 'UPDATE item SET value = 2; UPDATE item SET value = 3');
  const intact = readFileSync(`${path}-wal`);
  const frames = (intact.length - 32) / FRAME_BYTES;
  const change = fc.tuple(fc.nat(frames - 1), fc.constantFrom(0, 4), fc.oneof(fc.nat(12), fc.nat(2 ** 32 - 1)));
  const property = fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 3 }), async (changes) => {
    const log = Buffer.from(intact);
    for (const [frame, field, value] of changes) log.writeUInt32BE(value, 32 + frame * FRAME_BYTES + field);
    const words = viewOf(log);
    for (let at = 32, sum = checksum(words, 0, 24, ZERO); at < log.length; at += FRAME_BYTES) {
      sum = checksum(words, at + 24, at + FRAME_BYTES, checksum(words, at, at + 8, sum));
      sum.forEach((word, index) => log.writeInt32BE(word, at + 16 + 4 * index));
    }
    writeFileSync(`${path}-wal`, log);
    await readSum(path).catch(({ message }) => expect(message).toMatch(/malformed|cut short|not a database/));
  });
  await fc.assert(property, { seed: 1, numRuns: sized(300, 20_000) });
});
