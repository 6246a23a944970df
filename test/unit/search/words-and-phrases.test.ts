import { afterAll, describe, expect, test } from 'vitest';
import { lensOn } from '../../support/lens';
import { command, LAYOUTS, ScriptedHistory } from '../../support/scripted-history';
import { temporaryFolder } from '../../support/temporary';
import { highlighted } from './highlights';

const TEXTS = {
  reset: 'The connection was reset by the peer',
  reversed: 'Please reset connection pooling',
  identifiers: 'call getUserName, parseHTTPResponse and MAX_RETRY_COUNT',
  accents: 'Le café de la Straße, İstanbul, ΟΔΟΣ, Łódź',
  decomposed: 'cre\u0300me bru\u0302le\u0301e',
  chinese: '我们使用React修复数据库连接',
  japanese: 'ログインのエラーを直す',
  korean: '데이터베이스 연결 오류',
  hebrew: 'שָׁלוֹם עולם',
  arabic: 'خطأ في قَاعِدَة البيانات',
  error: "TypeError: Cannot read properties of undefined (reading 'map')",
  path: 'see C:\\Users\\dev\\app.config.ts and https://example.com/a?b=1',
  operators: 'this AND that OR NOT NEAR/3 other',
  flags: 'rm -rf build',
  plain: 'rm the build',
  coloured: '\x1b[31mpanic\x1b[0m: over\x1b[1mflow\x1b[0m',
  long: `${'an ordinary line of output\n'.repeat(1900)}the xylophone`,
};

describe.each(LAYOUTS)('%s', (layout) => {
  const history = new ScriptedHistory(temporaryFolder(), layout);
  const lens = lensOn(history.dataDir);
  const names = new Map<string, string>();
  for (const [name, text] of Object.entries(TEXTS)) {
    // One layout has them as prompts and the other as output, which are indexed apart.
    const isPrompt = layout === '2.x' && name !== 'coloured';
    const steps = isPrompt ? [] : [{ calls: [command('go', text)] }];
    names.set(history.session({}, isPrompt ? text : 'Go.', ...steps).id, name);
  }
  afterAll(() => history.close());

  test.each([
    ['reset connection', ['reset', 'reversed']],
    ['peer conn', ['reset']],
    ['conn peer', []],
    ['conn* peer', ['reset']],
    ['"conn"', []],
    ['pool -peer after:2020', ['reversed']],
    ['"reset connection"', ['reversed']],
    ['“reset connection”', ['reversed']],
    ['"reset conn', ['reversed']],
    ['"connection reset"', []],
    ['reset -peer', ['reversed']],
    ['reset -"connection pooling"', ['reset']],
    ['reset -"pooling connection"', ['reset', 'reversed']],
    ['call -user', []],
    ['call -"get user"', ['identifiers']],
    ['"user"', ['identifiers']],
    ['username', ['identifiers']],
    ['GETUSERNAME', ['identifiers']],
    ['http response', ['identifiers']],
    ['retry_count', ['identifiers']],
    ['sername', []],
    ['CAFE strasse istanbul οδος lodz', ['accents']],
    ['crème brûlée', ['decomposed']],
    ['ｒｅａｃｔ', ['chinese']],
    ['数据库', ['chinese']],
    ['数库', []],
    ['用React修', ['chinese']],
    ['ｴﾗｰ', ['japanese']],
    ['베이스', ['korean']],
    ['שלום', ['hebrew']],
    ['قاعدة', ['arabic']],
    [TEXTS.error, ['error']],
    ['C:/Users/dev/app.config.ts', ['path']],
    ['https://example.com/a?b=1', ['path']],
    ['NOT AND NEAR/3 OR', ['operators']],
    ['(peer) ^reset* "was', ['reset']],
    ['panic overflow', ['coloured']],
    ['xylophone', ['long']],
  ])('%s', async (query, expected) => {
    const { hits } = await lens.ask('search', { query });
    expect(hits.map(({ sessionId }) => names.get(sessionId)).sort()).toEqual(expected);
  });

  test('every character of Chinese text finds it', async () => {
    for (const query of '我们使用修复数据库连接')
      expect((await lens.ask('search', { query })).hits.map(highlighted)).toEqual([[query]]);
  });

  test('a pasted command comes before the texts that its flag would select as an exclusion', async () => {
    const { hits } = await lens.ask('search', { query: 'rm -rf build' });
    expect(hits.map(({ sessionId }) => names.get(sessionId))).toEqual(['flags', 'plain']);
  });

  test.each([
    ['cafe', ['café']],
    ['"user" count', ['User', 'COUNT']],
    ['"was reset"', ['was reset']],
    ['xylo', ['xylophone']],
    ['שלום', ['שָׁלוֹם']],
  ])('%s is highlighted as it was written', async (query, expected) => {
    expect((await lens.ask('search', { query })).hits.map(highlighted)).toEqual([expected]);
  });

  test.each([
    ['conection', 'connection'],
    ['peer recet', 'peer reset'],
    ['connections', 'connection'],
    ['xylophoning', 'xylophone'],
    ['xylohpone after:2020', 'xylophone after:2020'],
    ['poolin after:2030', undefined],
    ['peer pooling', undefined],
    ['qwertyuiop', undefined],
  ])('for %s the suggestion is %s', async (query, suggestion) => {
    expect(await lens.ask('search', { query })).toMatchObject({ hits: [], suggestion });
  });

  test('the longest queries are answered', async () => {
    const many = Array.from({ length: 1500 }, (_, index) => `w${index}`);
    for (const query of ['a '.repeat(5000), `"${many.join(' ')}"`, `peer -${many.join(' -')}`, '数据'.repeat(5000)]) {
      const { hits } = await lens.ask('search', { query });
      expect(hits.map(({ sessionId }) => names.get(sessionId))).toEqual(
        query.startsWith('peer') ? ['reset'] : query.startsWith('a ') ? ['path'] : [],
      );
    }
  });

  test('a query with no words says what to do instead', async () => {
    expect(await lens.ask('search', { query: '=> {}' })).toMatchObject({
      hits: [],
      warnings: [expect.stringContaining('grep')],
    });
    await expect(lens.ask('search', { query: ' ' })).rejects.toThrow('The query is empty.');
  });
});
