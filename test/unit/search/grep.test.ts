import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/queries/query';
import { mayMatch, needOf } from '../../../src/queries/search/required-text';
import { command, LAYOUTS } from '../../support/scripted-history';
import { scripted } from '../../support/scripted-lens';
import { highlighted } from './highlights';

const OUTPUT = [
  'Error: read ECONNRESET',
  'items[0]?.price = "a\\b"\r',
  '\x1b[31mover\x1b[1mflow\x1b[0m',
  'ÉTÉ, 数据库连接, エラーが, 🛒 and 300 \u212Aelvin',
].join('\n');

describe.each(LAYOUTS)('%s', (layout) => {
  test.each(['without', 'with'])('patterns match the decoded text, %s the words index', async (indexed) => {
    const { history, lens } = scripted(layout);
    history.session({ title: 'Quarterly report' }, 'Go.', { calls: [command('make', OUTPUT)] });
    if (indexed === 'with') await lens.ask('search', { query: 'anything' });
    for (const [question, expected] of [
      [{ pattern: 'E(CONN|PIPE)\\w*' }, ['ECONNRESET']],
      [{ pattern: 'nnrese' }, ['NNRESE']],
      [{ pattern: 'nnrese', case: 'match' }, []],
      [{ pattern: 'Nnrese' }, []],
      [{ pattern: 'Nnrese', case: 'ignore' }, ['NNRESE']],
      [{ pattern: 'read\\Weconn' }, ['read ECONN']],
      [{ pattern: 'absent|^items' }, ['items']],
      [{ pattern: '(?:absent)?price(?!less)' }, ['price']],
      [{ pattern: 'pricey* =' }, ['price =']],
      [{ pattern: '\\x70rice\\-?' }, ['price']],
      [{ pattern: '"a\\\\b"$' }, ['"a\\b"']],
      [{ pattern: 'items[0]?.price = "a\\b"', fixed: true }, ['items[0]?.price = "a\\b"']],
      [{ pattern: 'b"\nover', fixed: true }, ['b" over']],
      [{ pattern: 'overflow' }, ['overflow']],
      [{ pattern: 'été' }, ['ÉTÉ']],
      [{ pattern: 'ete' }, []],
      [{ pattern: '据库' }, ['据库']],
      [{ pattern: 'ラーが' }, ['ラーが']],
      [{ pattern: '🛒' }, ['🛒']],
      [{ pattern: '\\p{N}+ kelvin' }, ['300 \u212Aelvin']],
      [{ pattern: 'arterl' }, ['arterl']],
      [{ pattern: 'callID|"status"' }, []],
    ] as const) {
      expect((await lens.ask('grep', question)).hits.flatMap(highlighted), question.pattern).toEqual(expected);
    }
  });
});

test('whatever a pattern matches meets its need, so narrowing by the index loses nothing', () => {
  const characters = [
    ...'abkKsSſ\u212A1 -_éeÉ\u0301ßẞİıςΣﬁ½価格かがｶﾞ\u3099가각\u1100\u1161\u11a8ㄱㅏกำ\u0e48क\u093c\u094d㈠🛒',
  ];
  const text = fc.array(fc.constantFrom(...characters), { maxLength: 5 }).map((own) => own.join(''));
  const shape = fc.constantFrom('@', '(@)+', '(?:xyz|@)', '(?:xyz)*@', '@(?!xyz)', '(?<!xyz)@x{0}', '@[xyz]?');
  const casing = fc.constantFrom<(text: string) => string>(String, (own) => own.toLowerCase());
  fc.assert(
    fc.property(text, text, text, shape, casing, fc.constantFrom('i', 'iu'), (a, b, c, shape, cased, flags) => {
      const source = shape.replace('@', cased(b));
      fc.pre(new RegExp(source, flags).test(a + b + c));
      expect(mayMatch(a + b + c, needOf({ source, flags }))).toBe(true);
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(mayMatch('a cart total', needOf({ source: 'cart (sum|price)', flags: '' }))).toBe(false);
});

function manySessions() {
  const { history, lens } = scripted();
  const sessions = Array.from({ length: 30 }, (_, index) =>
    history.session({}, `otter ${2 * index}`, { reply: `otter ${2 * index + 1}` }),
  );
  return { history, lens, sessions };
}

test('hits are streamed newest first, up to the limit', async () => {
  const { lens } = manySessions();
  const batches: string[][] = [];
  const onProgress = ({ hits = [] }) => batches.push(hits.map(({ snippet }) => snippet));
  const { hits } = await lens.ask('grep', { pattern: 'otter', limit: 51 }, { onProgress });
  const expected = Array.from({ length: 51 }, (_, index) => `otter ${59 - index}`);
  expect(hits.map(({ snippet }) => snippet)).toEqual(expected);
  expect(batches.flat()).toEqual(expected);
  expect(batches.length).toBeGreaterThan(1);
});

test('a cancelled scan reports nothing more', async () => {
  const { lens } = manySessions();
  const controller = new AbortController();
  let reports = 0;
  const onProgress = () => controller.abort(void reports++);
  const scan = lens.ask('grep', { pattern: 'otter', limit: 0 }, { signal: controller.signal, onProgress });
  await expect(scan).rejects.toThrow(/abort/i);
  expect(reports).toBe(1);
});

test('a bad pattern is refused with its cause', async () => {
  const { lens } = manySessions();
  const refusal = await lens.ask('grep', { pattern: 'total(' }).catch((error) => error);
  expect(refusal).toBeInstanceOf(InputError);
  expect(refusal.message).toContain('unterminated group');
});

test('a runaway pattern is stopped, and the next scan works', async () => {
  const { history, lens } = scripted();
  history.session({}, `${'a'.repeat(60)}!`);
  await expect(lens.ask('grep', { pattern: '^(a+)+$' })).rejects.toThrow('took too long');
  expect((await lens.ask('grep', { pattern: 'a!' })).hits).toHaveLength(1);
});
