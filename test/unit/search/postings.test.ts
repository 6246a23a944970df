import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Shard } from '../../../src/cache/shard';
import { POSTINGS_SCHEMA } from '../../../src/cache/words/format';
import { Postings } from '../../../src/cache/words/postings';
import { PostingsWriter } from '../../../src/cache/words/postings-writer';
import { Tokenizer } from '../../../src/cache/words/tokenizer';
import { Matcher, termOf } from '../../../src/shared/matching';
import { Connection, loadEngine } from '../../../src/sqlite/connection';

const engine = await loadEngine();

function indexed(texts: string[]) {
  const database = new Connection(engine);
  database.runScript(`${POSTINGS_SCHEMA}; CREATE TABLE records AS SELECT '[]' AS json`);
  const writer = new PostingsWriter(new Tokenizer());
  for (const text of texts) writer.add(text);
  writer.write(database, 'tier');
  const shard = new Shard(engine, database.export());
  database.close();
  onTestFinished(() => shard.close());
  return Postings.of(shard, 'tier');
}

test('a term is in just the passages where reading them finds it', () => {
  const unit = fc.constantFrom('a', 'b', 'A', 'B', '1', 'é', '价', '格', '𠮷', '🛒', ' ', ' ', '.', '\0');
  const terms = fc.array(fc.tuple(fc.string({ unit, maxLength: 5 }), fc.boolean()), { minLength: 20, maxLength: 20 });
  fc.assert(
    fc.property(fc.array(fc.string({ unit, maxLength: 40 })), terms, (texts, terms) => {
      const postings = indexed(texts);
      for (const term of terms.flatMap(([text, prefix]) => termOf(text, prefix) ?? [])) {
        const expected = [...texts.keys()].filter((at) => new Matcher(texts[at]).find(term).length > 0);
        expect([...postings.matching(term).keys()], JSON.stringify(term)).toEqual(expected);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('words are counted, and phrases found, however far apart and however many', () => {
  const filler = Array.from({ length: 200_000 }, (_, index) => `w${index}`).join(' ');
  const postings = indexed(['red fox, red', `${filler} red fox`, 'fox', '', 'redFox']);
  const counts = (text, prefix = false) => Object.fromEntries(postings.matching(termOf(text, prefix)));
  expect(counts('red')).toEqual({ 0: 2, 1: 1, 4: 1 });
  expect(counts('red fox')).toEqual({ 0: 1, 1: 1 });
  expect(counts('fox fox')).toEqual({});
  expect(counts('w199999 re', true)).toEqual({ 1: 1 });
  expect(counts('w', true)).toEqual({ 1: 200_000 });
});
