import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { damageTable } from '../../support/damage';
import { lensOn } from '../../support/lens';
import { useOwnEnvironment } from '../../support/own-environment';
import { NOON, WrittenHistory } from '../../support/written-history';

const environment = useOwnEnvironment();

function writeAtHome(path, content) {
  const file = join(environment.home, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  return file;
}

const priced = (cost, provider = 'acme', model = 'large') => ({ [provider]: { models: { [model]: { cost } } } });
const perInput = (input) => ({ input, output: 1 });
const writeCatalogue = (providers) => writeAtHome('.cache/opencode/models.json', providers);

/** One request that recorded $0, by default for a million tokens of input. */
function subscription(request = {}, release = '1.x') {
  const history = new WrittenHistory(release).session('s', { directory: join(environment.home, 'shop') });
  return history.reply('s', { cost: 0, input: 1e6, output: 0, ...request }).save();
}

async function estimateOf({ dataDir }, prices) {
  const { total, warnings } = await lensOn(dataDir).ask('token-usage', { prices });
  return [total.unpriced ? 'unpriced' : total.estimated, ...warnings];
}

test('each kind of token has its own rate, and reasoning is priced as output', async () => {
  writeCatalogue(priced({ input: 1, output: 10, cache_read: 100, cache_write: 1000 }));
  const history = subscription({ input: 1e6, output: 2e6, reasoning: 3e6, cacheRead: 4e6, cacheWrite: 6e6 });
  expect(await estimateOf(history)).toEqual([6451]);
});

test('a large context has the dearer rate', async () => {
  writeCatalogue(priced({ ...perInput(5), context_over_200k: perInput(10) }));
  expect(await estimateOf(subscription({ input: 200_000 }))).toEqual([1]);
  expect(await estimateOf(subscription({ input: 200_000, cacheRead: 1 }))).toEqual([2]);
});

test("the user's prices come first, then the project's configuration, the user's, and the catalogue", async () => {
  const history = subscription();
  vi.stubEnv('OPENCODE_DB', history.database); // only the user's own history is trusted to name a project's folder
  expect(await estimateOf(history)).toEqual(['unpriced']);
  writeCatalogue(priced(perInput(1)));
  expect(await estimateOf(history)).toEqual([1]);
  writeAtHome('.config/opencode/opencode.json', { provider: priced(perInput(2)) });
  expect(await estimateOf(history)).toEqual([2]);
  vi.stubEnv('OPENCODE_CONFIG', writeAtHome('custom.json', { providers: priced([perInput(3)]) }));
  expect(await estimateOf(history)).toEqual([3]);
  writeAtHome('shop/opencode.jsonc', { provider: priced(perInput(4)) });
  expect(await estimateOf(history)).toEqual([4]);
  expect(await estimateOf(history, { 'Acme/Large': perInput(5) })).toEqual([5]);
  writeAtHome('prices.json', { large: perInput(6) });
  expect(await estimateOf(history, '~/prices.json')).toEqual([6]);
});

test("a subscription that lists a model at zero is priced at its maker's rate", async () => {
  const free = priced({ input: 0, output: 0 }, 'github-copilot', 'claude-sonnet-4.5');
  const history = subscription({ provider: 'github-copilot', model: 'claude-sonnet-4.5' });
  writeCatalogue(free);
  expect(await estimateOf(history)).toEqual(['unpriced']);
  writeCatalogue({ ...free, ...priced(perInput(3), 'anthropic', 'claude-sonnet-4-5') });
  expect(await estimateOf(history)).toEqual([3]);
});

test('a model that the user configured as free is not unpriced', async () => {
  writeAtHome('.config/opencode/opencode.json', { provider: priced({ input: 0, output: 0 }) });
  expect(await estimateOf(subscription())).toEqual([0]);
});

test("2.x's catalogue is read from its database", async () => {
  const body = JSON.stringify(priced({ text: { input: { price: 7 }, output: { price: 1 } } }));
  const row = { key: 'models-dev:v2:catalog', value: { body }, time_created: NOON, time_updated: NOON };
  expect(await estimateOf(subscription({}, '2.x').insert('kv', row).save())).toEqual([7]);
});

test('a catalogue that cannot be read is reported, and recorded cost still shows', async () => {
  const history = subscription({}, '2.x').reply('s', { cost: 2 });
  history.insert('kv', { key: 'models-dev:v2:catalog', value: {}, time_created: NOON, time_updated: NOON }).save();
  damageTable(history.database, 'kv');
  const { total, warnings } = await lensOn(history.dataDir).ask('token-usage', {});
  expect(total).toMatchObject({ cost: 2, unpriced: 1 });
  expect(warnings).toEqual([expect.stringContaining(history.database)]);
});

const CONFIG = JSON.stringify({ $schema: 'https://opencode.ai/config.json', provider: priced(perInput(2)) }, null, 2);

test.each([
  ['comments', `// mine\n${CONFIG.replace('"provider"', '/* paid */ "provider"')}`],
  ['trailing commas', CONFIG.replace('"output": 1', '"output": 1,')],
  ['a byte order mark', `\ufeff${CONFIG}`],
  ['a byte order mark, a comment and CRLF', `\ufeff// mine\n${CONFIG}\n`.replaceAll('\n', '\r\n')],
])('a configuration with %s is read', async (_, content) => {
  writeAtHome('.config/opencode/opencode.jsonc', content);
  expect(await estimateOf(subscription())).toEqual([2]);
});

test('a configured price that is written as text is refused by name', async () => {
  writeAtHome('.config/opencode/opencode.json', { provider: priced(perInput('2')) });
  expect(await estimateOf(subscription())).toEqual([
    'unpriced',
    expect.stringContaining("The price for acme/large in OpenCode's configuration is not used"),
  ]);
});

test('a broken configuration is named with its line', async () => {
  const file = writeAtHome('.config/opencode/opencode.json', '{\n  "provider": {\n  oops\n}}');
  expect(await estimateOf(subscription())).toEqual([
    'unpriced',
    `Cannot read ${file}: InvalidSymbol on line 3. Its prices are not used.`,
  ]);
});

test.each([{ cache_read: 2 }, { cacheRead: 2 }, { cache: { read: 2 } }])(
  'a cache rate may be given as %j',
  async (rate) => {
    const history = subscription({ input: 0, cacheRead: 1e6 });
    expect(await estimateOf(history, { large: { ...perInput(1), ...rate } })).toEqual([2]);
  },
);

test.each([3, { input: 3 }, perInput('$3'), perInput(-3), { ...perInput(3), cache_read: '0,30' }])(
  'the price %j is refused by name',
  async (large) => {
    expect(await estimateOf(subscription(), { large })).toEqual([
      'unpriced',
      expect.stringContaining('The price for large is not used'),
    ]);
  },
);

test.each([
  ['missing', undefined, 'no such file'],
  ['a list', [{ model: 'large', input: 1, output: 1 }], 'not a JSON object'],
])('a file of prices that is %s is reported', async (_, content, cause) => {
  const file = content ? writeAtHome('prices.json', content) : join(environment.home, 'prices.json');
  expect(await estimateOf(subscription(), file)).toEqual(['unpriced', expect.stringContaining(cause)]);
});

test('the newest catalogue is read, under any version or mirror', async () => {
  const history = subscription({}, '2.x');
  for (const [age, key] of ['v4:catalog:0a1b:meta', 'v4:catalog:0a1b', 'v3:catalog', 'v2:catalog'].entries()) {
    const value = { body: JSON.stringify(priced(perInput(age + 1))) };
    history.insert('kv', { key: `models-dev:${key}`, value, time_created: NOON, time_updated: NOON - age });
  }
  expect(await estimateOf(history.save())).toEqual([2]);
});

test.each([
  ['a listed tier', 'large', 4],
  ['a mode with its own price', 'large-fast', 9],
  ['a mode without one', 'large-pro', 4],
])('%s is priced', async (_, model, expected) => {
  const tiers = (input) => [{ ...perInput(input), tier: { type: 'context', size: 272_000 } }];
  const modes = { fast: { cost: { ...perInput(8), tiers: tiers(9) } }, pro: {} };
  const large = { cost: { ...perInput(2), tiers: tiers(4) }, experimental: { modes } };
  const value = { body: JSON.stringify({ acme: { models: { large } } }) };
  const history = new WrittenHistory('2.x').session('s').reply('s', { model, cost: 0, input: 1e6, output: 0 });
  history.insert('kv', { key: 'models-dev:v4:catalog', value, time_created: NOON, time_updated: NOON });
  expect(await estimateOf(history.save())).toEqual([expected]);
});
