// The fields that scripts rely on.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { reference } from '../../../scripts/support/reference';
import { cliOn } from '../../support/cli';
import { unpackFixture } from '../../support/fixtures';
import { independentTotal } from '../opencode/oracles';

const { dataDir, ids, unpackHome } = unpackFixture('v2-2.2.5');
const shop = join(unpackHome(), 'shop');
const { json, run } = cliOn(dataDir);

describe.concurrent('--json', () => {
  test('list-sessions covers every project, newest first, with subagents and archived sessions', async () => {
    const { sessions, total } = await json('list-sessions', '--limit', '0');
    const times = sessions.map(({ updatedAt }) => updatedAt);
    expect(sessions).toHaveLength(total);
    expect(times).toEqual(times.toSorted((a, b) => b - a));
    expect(sessions.map(({ id }) => id)).toEqual(expect.arrayContaining([ids.archived, ids['second-project']]));
    expect(sessions.map(({ parentId }) => parentId)).toContain(ids.subagent);
    expect(sessions.find(({ id }) => id === ids.plan)).toMatchObject({
      title: 'Plan checkout flow',
      parentId: null,
      directory: '/home/dev/shop',
      createdAt: expect.any(Number),
    });
  });

  test('session-transcript', async () => {
    const { messages } = await json('session-transcript', ids['second-project']);
    expect(messages.slice(0, 2)).toMatchObject([
      {
        id: expect.stringMatching(/^msg_/),
        role: 'user',
        parts: [{ type: 'text', text: 'Fix the typo on the front page.' }],
      },
      { role: 'assistant', parts: [{ type: 'tool', tool: 'read' }] },
    ]);
  });

  test('token-usage', async () => {
    const expected = independentTotal(unpackFixture('v2-2.2.5'), { outputIncludesReasoning: false });
    expect((await json('token-usage')).total).toMatchObject({ ...expected, cost: expect.closeTo(expected.cost, 9) });
  });

  test.each(['search', 'grep'])('%s', async (name) => {
    expect((await json(name, 'simplest')).hits).toMatchObject([
      { sessionId: ids.archived, messageId: expect.stringMatching(/^msg_/), snippet: 'MIT is the simplest.' },
    ]);
  });

  test('file-history', async () => {
    expect(await json('file-history', join(shop, 'src/tax.ts'))).toMatchObject({
      edited: [{ title: 'Audit exports' }, { id: ids['apply-patch'], title: 'Tidy modules and add tax' }],
      changed: [{ id: ids['shell-edit'] }, { id: ids.subagent }],
      read: [{ title: 'Audit exports' }],
    });
  });

  test('blame, with and without --contents', async () => {
    const path = join(shop, 'src/checkout.ts');
    expect((await json('blame', path)).lines).toMatchObject([{ line: 1, sessionId: ids.plan }]);
    expect((await json('blame', path, '--contents', join(shop, 'docs/notes.txt'))).lines[0]).toMatchObject({
      line: 1,
      sessionId: null,
    });
  });

  test('export', async () => {
    expect((await run('export', ids.archived, '--format', 'markdown')).stdout).toMatch(/^# Licence choice\n[^]*MIT is/);
  });
});

test('docs/reference.md is current; `npm run reference` writes it', () => {
  const committed = readFileSync(join(import.meta.dirname, '../../../docs/reference.md'), 'utf8');
  expect(committed.replaceAll('\r\n', '\n')).toBe(reference());
});
