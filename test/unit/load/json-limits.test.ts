import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson } from '../../../src/opencode/json-values';

const cutBelow = (value, depth) => {
  if (typeof value !== 'object' || value === null) return value;
  if (depth === 0) return '(nested too deeply)';
  if (Array.isArray(value)) return value.map((item) => cutBelow(item, depth - 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, cutBelow(item, depth - 1)]));
};

test('only what lies below 200 levels is cut, whatever the strings hold', () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\[]{},a') });
  const value = fc.jsonValue({ stringUnit: fc.constantFrom(...'"\\[]{},a'), maxDepth: 4 });
  const branch = fc
    .tuple(value, text, fc.integer({ min: 195, max: 202 }))
    .map(([inner, key, depth]) =>
      Array.from({ length: depth }).reduce((held, _, level) => (level % 2 ? [key, held] : { [key]: held }), inner),
    );
  const property = fc.property(fc.array(branch, { maxLength: 3 }), (branches) => {
    const json = JSON.stringify(branches);
    expect(JSON.stringify(parseJson(json))).toBe(JSON.stringify(cutBelow(JSON.parse(json), 200)));
    for (const broken of [json.slice(0, -1), `${json}]`]) expect(parseJson(broken)).toBeUndefined();
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a list of more than a million items is cut, and what is beside it stays', () => {
  const row = (items) => `{"a":[${'['.repeat(300)}${']'.repeat(300)}${',0'.repeat(items - 1)}],"cost":2}`;
  expect(parseJson(row(1_000_000)).a).toHaveLength(1_000_000);
  expect(parseJson(row(1_000_001))).toEqual({ a: '(too many items)', cost: 2 });
});
