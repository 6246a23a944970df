import { beforeAll, describe, expect, test } from 'vitest';
import { type Fixture, FIXTURES, unpackFixture } from '../../support/fixtures';
import { lensOn } from '../../support/lens';

/** What the recorded conversations said, where, and as what. */
const SAID = [
  ['Inventory essay', 'abort', 'title'],
  ['cart total ignores quantity', 'fix-total', 'prompt'],
  ['each price is now multiplied', 'fix-total', 'reply'],
  ['locale-aware currency', 'qa', 'reasoning'],
  ['Invalid API key', 'provider-errors', 'error'],
  ['git diff --stat', 'fix-total', 'tool'],
  ['FAIL cart.test.ts', 'fix-total', 'tool'],
  ['src/shipping.ts', 'tool-errors', 'tool'],
  ['Move to: src/format.ts', 'apply-patch', 'tool'],
  ['screenshot.png', 'attachments', 'prompt'],
  ['Options compared', 'compaction', 'reply'],
  ['以分为单位', 'qa', 'reply'],
  ['한국어', 'qa', 'reply'],
  ['🛒', 'qa', 'prompt'],
];

describe.each(FIXTURES.filter((name) => !name.includes('preview')))('%s', (name) => {
  let ids: Fixture['ids'];
  let lens: ReturnType<typeof lensOn>;
  const placesOf = ({ hits }) => [...new Set(hits.map(({ sessionId, kind }) => `${sessionId} ${kind}`))];

  beforeAll(() => {
    const fixture = unpackFixture(name);
    ids = fixture.ids;
    lens = lensOn(fixture.dataDir);
    return () => lens.close();
  });

  test('grep and search find every kind of text, and not again in the fork', async () => {
    for (const [text, scenario, kind] of SAID) {
      const found = await lens.ask('search', { query: `"${text}"` });
      expect(placesOf(found), text).toEqual([`${ids[scenario]} ${kind}`]);
      expect(found.warnings).toEqual([]);
      expect(placesOf(await lens.ask('grep', { pattern: text, fixed: true })), text).toEqual(placesOf(found));
    }
  });

  test('a hit points at its part of the transcript', async () => {
    const [hit] = (await lens.ask('search', { query: 'is:error tool:bash FAIL' })).hits;
    const { messages } = await lens.ask('session-transcript', { sessionId: hit.sessionId });
    expect(messages.find(({ id }) => id === hit.messageId)?.parts[hit.part!]).toMatchObject({
      input: { command: "echo 'FAIL cart.test.ts' >&2; exit 1" },
    });
    const { matches } = await lens.ask('find-in-session', { sessionId: hit.sessionId, text: 'fail CART.test' });
    expect(matches).toEqual([{ messageId: hit.messageId, part: hit.part }]);
  });

  test('a deleted session is not found', async () => {
    expect((await lens.ask('search', { query: 'zeppelins' })).hits).toEqual([]);
    expect((await lens.ask('grep', { pattern: 'zeppelins' })).hits).toEqual([]);
  });

  test('text that OpenCode injected is not a prompt', async () => {
    expect((await lens.ask('search', { query: 'overlaps footer role:user' })).hits).toEqual([]);
  });
});

test('a transcript written through the preview API is searched', async () => {
  const { dataDir, ids } = unpackFixture('v1-1.19.5-preview-api');
  const { hits } = await lensOn(dataDir).ask('search', { query: 'corner crate' });
  expect(hits).toMatchObject([{ sessionId: ids['preview-api'], tool: 'edit' }]);
});
