import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FILTER_NAMES, parseQuery } from '../../../src/queries/search/syntax';
import { findPattern, termOf } from '../../../src/shared/matching';
import { fold, piecesOf, runsOf, wordsOf } from '../../../src/shared/words';
import { command } from '../../support/scripted-history';
import { scripted } from '../../support/scripted-lens';

const SEEDED = { seed: 1, numRuns: 1000 };
const awkward = fc.constantFrom(...'aZ9 "“”-*:()\\_éßİ\u0301ﬁ½㈠価格かｶﾞ각กำשָـ🛒🏽\u200d\n', 'getUser', 'NOT', 'role:');
const anyText = fc.oneof(fc.string({ unit: awkward }), fc.string({ unit: 'grapheme' }), fc.string({ unit: 'binary' }));
const textsOf = (words: { text: string }[]) => words.map(({ text }) => text);

test('words lie in order inside the text, and hold no space or ASCII punctuation', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      let previous = 0;
      for (const word of wordsOf(text)) {
        expect(word.text).toMatch(/^[a-z0-9\x80-\uffff]+$/);
        expect([word.start >= previous, word.end > word.start, word.end <= text.length]).toEqual([true, true, true]);
        previous = word.start;
      }
    }),
    SEEDED,
  );
});

test('the fast path for ASCII splits as the general one does', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary-ascii' }), (text) => {
      expect(wordsOf(text)).toEqual(wordsOf(`${text}—`));
    }),
    SEEDED,
  );
});

test('case and the encoding of accents make no difference', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'az éñüßøçžіїйσςάốệ각が') }), (text) => {
      for (const variant of [text.toUpperCase(), text.normalize('NFD')])
        expect(textsOf(wordsOf(variant))).toEqual(textsOf(wordsOf(text)));
    }),
    SEEDED,
  );
});

test('each word of a text, and each piece of one, is found in it', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      for (const word of textsOf([...wordsOf(text), ...runsOf(text).flatMap(piecesOf)]).filter(Boolean))
        expect(findPattern(text, { terms: [{ words: [word], prefix: false }] }), word).not.toEqual([]);
    }),
    SEEDED,
  );
});

test('any stretch of Chinese is found where it stands', () => {
  const chinese = fc.string({ unit: fc.constantFrom(...'数据库𠮷'), maxLength: 4 });
  fc.assert(
    fc.property(chinese, chinese.filter(Boolean), (text, query) => {
      const ranges = findPattern(text, { terms: [termOf(query, false)!] });
      expect(ranges[0]?.[0] ?? -1).toBe(text.indexOf(query));
    }),
    SEEDED,
  );
});

test('identifiers are split at changes of case', () => {
  expect(textsOf(piecesOf('parseHTTPResponse'))).toEqual(['parse', 'http', 'httpresponse', 'response']);
  expect(textsOf(piecesOf('Plain'))).toEqual([]);
});

test('marks that make different words are kept', () => {
  expect(fold('काम')).not.toBe(fold('कम'));
});

test('a query is read back as it was put together', () => {
  const word = fc.stringMatching(/^[a-z]{1,6}$/);
  const phrases = fc.array(fc.array(word, { minLength: 1, maxLength: 3 }), { maxLength: 3 });
  const space = fc.constantFrom(' ', '  ', '\t', '\u00a0', '\u3000', '\r\n');
  fc.assert(
    fc.property(phrases, phrases, fc.constantFrom(...FILTER_NAMES), word, word, space, (...parts) => {
      const [required, excluded, name, value, last, space] = parts;
      const quoted = (words: string[]) => `"${words.join(space)}"`;
      const closed = (words: string[]) => ({ words, prefix: false });
      const pieces = [
        ...required.map(quoted),
        last,
        ...excluded.map((words) => `-${quoted(words)}`),
        `${name}:${value}`,
      ];
      expect(parseQuery(pieces.join(space))).toEqual({
        required: [...required.map(closed), { words: [last], prefix: true }],
        excluded: excluded.map(closed),
        filters: { [name]: [value] },
        flags: [],
      });
    }),
    SEEDED,
  );
});

test('any text, pasted as a query, finds itself', async () => {
  const isPlain = (text: string) => !/role:|(^|\s)-/.test(text) && !text.includes('\x1b') && wordsOf(text).length > 0;
  const texts = fc.sample(anyText.filter(isPlain), { seed: 1, numRuns: 100 });
  const { history, lens } = scripted();
  history.session({}, '?', { calls: texts.map((text) => command('?', text)) });
  for (const [part, query] of texts.entries()) {
    const { hits } = await lens.ask('search', { query, limit: 0 });
    const hit = hits.find((own) => own.part === part);
    expect(hit, JSON.stringify(query)).toBeDefined();
    expect(hit!.snippet.isWellFormed()).toBe(true);
    expect(Math.max(...hit!.highlights.flat())).toBeLessThanOrEqual(hit!.snippet.length);
  }
});
