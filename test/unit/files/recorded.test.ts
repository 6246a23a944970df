import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import type { RecordedStep } from '../../support/blame-accuracy/recorded';
import { type Fixture, FIXTURES, readJson, unpackFixture } from '../../support/fixtures';
import { lensOn } from '../../support/lens';

const SHOP = '/home/dev/shop';
const CART = `${SHOP}/src/cart.ts`;
const EDITING = [
  'fix-total',
  'discount',
  'apply-patch',
  'subagent',
  'plan',
  'fork',
  'second-project',
  'worktree',
  'non-git',
];

describe.each(FIXTURES.filter((name) => !name.includes('preview')))('%s', (name) => {
  let fixture: Fixture;
  let lens: ReturnType<typeof lensOn>;
  let steps: RecordedStep[];
  const historyOf = (path: string) => lens.ask('file-history', { path });
  /** The scenarios that only some fixtures have are left out. */
  const scenarios = (sessions: { id: string }[]) =>
    sessions
      .map(({ id }) => Object.keys(fixture.ids).find((key) => fixture.ids[key] === id) ?? 'unnamed')
      .filter((key) => key !== 'wal-only-edit' && key !== 'after-upgrade');
  const filesChangedBy = (scenario: string) =>
    steps.filter(({ session }) => session === fixture.ids[scenario]).flatMap(({ files }) => files);

  beforeAll(() => {
    fixture = unpackFixture(name);
    steps = readJson(fixture.root, 'truth/steps.json');
    lens = lensOn(fixture.dataDir);
    return () => lens.close();
  });

  test('edits and reads are apart, newest first, without failed calls or the copies in a fork', async () => {
    const { edited, changed, read, warnings } = await historyOf(CART);
    expect(scenarios(edited)).toEqual(['worktree', 'revert-staged', 'fork', 'apply-patch', 'discount', 'fix-total']);
    expect(scenarios(read)).toEqual([
      'worktree',
      'revert-staged',
      'fork',
      'tool-errors',
      'plan',
      'discount',
      'fix-total',
    ]);
    expect([changed, warnings]).toEqual([[], []]);
    expect(edited.slice(-4)).toMatchObject([
      { added: 1, removed: 1, touches: { length: 1 } },
      { added: 2, removed: 0 },
      { added: 2, removed: 2, touches: { length: 2 } },
      { added: 1, removed: 1 },
    ]);
    expect(scenarios(edited.filter(({ otherCheckout }) => otherCheckout))).toEqual(['worktree']);
    expect(await historyOf(`${SHOP}/src/shipping.ts`)).toMatchObject({ edited: [], read: [] });
  });

  // 2.x's import forgets a staged revert.
  test('a reverted edit is marked', async () => {
    expect(scenarios((await historyOf(CART)).edited.filter(({ undone }) => undone))).toEqual(['revert-staged']);
  });

  test('what a command or a subagent did is only a change', async () => {
    const { edited, changed } = await historyOf(`${SHOP}/src/tax.ts`);
    expect(scenarios(edited)).toEqual(['unnamed', 'apply-patch']);
    expect(scenarios(changed)).toEqual(['shell-edit', 'subagent']);
    expect(await lens.ask('file-lens', { path: `${SHOP}/src/tax.ts` })).toMatchObject({
      ...{ edited: 2, changed: 2, read: 1 },
      lastAt: changed[0].lastAt,
    });
  });

  test('a patch adds, updates, moves and deletes', async () => {
    const touchOf = async (file: string) =>
      (await historyOf(`${SHOP}/src/${file}`)).edited.find(({ id }) => id === fixture.ids['apply-patch'])?.touches;
    expect(await touchOf('tax.ts')).toMatchObject([{ action: 'add', added: 1, removed: 0 }]);
    expect(await touchOf('cart.ts')).toMatchObject([{ action: 'update' }]);
    expect(await touchOf('format.ts')).toMatchObject([{ action: 'move', movedFrom: `${SHOP}/src/util.ts` }]);
    expect(await touchOf('util.ts')).toMatchObject([{ action: 'move', movedTo: `${SHOP}/src/format.ts` }]);
    expect(await touchOf('legacy.ts')).toMatchObject([{ action: 'delete', added: 0 }]);
  });

  test("a folder's history is that of the files in it", async () => {
    const { edited, isFolder } = await historyOf('/home/dev/blog/');
    expect([scenarios(edited), isFolder]).toEqual([['second-project'], true]);
    expect(scenarios((await historyOf('/home/dev/scratch')).edited)).toEqual(['non-git']);
    expect(scenarios((await historyOf(`${SHOP}/src`)).edited)).toHaveLength(8);
    expect(await historyOf(`${SHOP}/sr`)).toMatchObject({ edited: [], isFolder: false });
  });

  test('an edit has its prompt and model', async () => {
    const { id, touches } = (await historyOf(`${SHOP}/src/checkout.ts`)).edited[0];
    const { origins } = await lens.ask('edit-origins', { sessionId: id, messageIds: [touches[0].messageId, 'gone'] });
    expect(origins).toEqual([{ prompt: 'Go ahead with a stub.', model: 'sonnet-mock' }, {}]);
  });

  test('file-impact and recent-files count each file once across checkouts', async () => {
    const { files } = await lens.ask('file-impact', { sessionId: fixture.ids.discount });
    expect(files.map(({ relativePath, edits, reads }) => [relativePath, edits, reads])).toEqual([
      ['src/cart.ts', 2, 1],
      ['README.md', 1, 1],
      ['src/discount.ts', 1, 0],
    ]);
    const withSubagent = await lens.ask('file-impact', { sessionId: fixture.ids.subagent });
    expect(withSubagent.files).toMatchObject([{ relativePath: 'src/tax.ts', edits: 1, added: 1 }]);
    const recent = await lens.ask('recent-files', { project: 'shop', limit: 0 });
    // One snapshot caught sed's temporary file.
    expect(recent.files.flatMap(({ relativePath, edits }) => (edits > 0 ? relativePath : [])).sort()).toEqual([
      ...['CHANGELOG.md', 'README.md', 'src/cart.ts', 'src/checkout.ts', 'src/discount.ts'],
      ...['src/format.ts', 'src/legacy.ts', 'src/tax.ts', 'src/util.ts'],
    ]);
    const times = recent.files.map(({ lastAt }) => lastAt);
    expect(times).toEqual(times.toSorted((a, b) => b - a));
    expect(await lens.ask('recent-files', { project: 'shop', limit: 2 })).toMatchObject({
      files: { length: 2 },
      total: times.length,
    });
    expect(await lens.ask('recent-files', { before: '2020' })).toMatchObject({ files: [], total: 0 });
  });

  function trueDiffs(scenario: string) {
    const files = filesChangedBy(scenario);
    const beforeMove = files.find(({ path }) => path.endsWith('util.ts'));
    return files
      .filter((file) => file !== beforeMove)
      .map(({ path, before, after }) => ({
        path,
        before: (path.endsWith('format.ts') ? beforeMove!.before : before) ?? '',
        after: after ?? '',
        isWhole: true,
      }))
      .sort((a, b) => a.path.localeCompare(b.path));
  }

  test('without snapshots, a diff is the true file or is marked as a fragment of it', async () => {
    for (const scenario of EDITING) {
      const { files } = await lens.ask('session-diff', { sessionId: fixture.ids[scenario] });
      const expected = trueDiffs(scenario).map((diff, index) =>
        // Only a patch edits files that the session has not read.
        files[index]?.isWhole || scenario !== 'apply-patch' ? diff : { ...files[index], path: diff.path },
      );
      expect(files, scenario).toEqual(expected);
      files.forEach(({ before, after }, index) => {
        expect(trueDiffs(scenario)[index].before).toContain(before);
        expect(trueDiffs(scenario)[index].after).toContain(after);
      });
    }
  });

  describe('with the projects and snapshots on disk', () => {
    let home: string;
    beforeAll(() => {
      home = fixture.unpackHome();
      cpSync(join(home, '.local/share/opencode/snapshot'), join(fixture.dataDir, 'snapshot'), { recursive: true });
      // Snapshots borrow objects from the project, which is no longer where it was.
      vi.stubEnv('GIT_ALTERNATE_OBJECT_DIRECTORIES', join(home, 'shop/.git/objects'));
      return () => vi.unstubAllEnvs();
    });

    test("a session's diff is the true files", async () => {
      const { files } = await lens.ask('session-diff', { sessionId: fixture.ids['apply-patch'] });
      expect(files).toEqual(trueDiffs('apply-patch'));
    });

    test('the diffs of two edits to one file meet in the middle', async () => {
      const sessionId = fixture.ids.discount;
      const { touches } = (await historyOf(CART)).edited.find(({ id }) => id === sessionId)!;
      const diffs = touches.map(({ messageId, part, path }) =>
        lens.ask('edit-diff', { sessionId, messageId, part: part!, path }),
      );
      const { before, after } = trueDiffs('discount').find(({ path }) => path === CART)!;
      const middle = before.replace('items: Item[]', 'items: Item[], code?: string');
      expect(await Promise.all(diffs)).toMatchObject([
        { before, after: middle, isWhole: true },
        { before: middle, after, isWhole: true },
      ]);
    });

    test('blame reads the file in the moved project, and gives the prompt behind a line', async () => {
      const path = join(home, 'shop/README.md');
      const { lines, edits } = await lens.ask('blame', { path });
      expect(lines.map(({ text }) => `${text}\n`).join('')).toBe(readFileSync(path, 'utf8'));
      expect(lines.map(({ edit }) => edit)).toEqual([undefined, undefined, 0]);
      const prompt = fixture.ids['after-upgrade'] ? 'Mention tax in the readme.' : 'Add discount codes to the cart.';
      expect(edits).toMatchObject([{ prompt, model: 'sonnet-mock', otherCheckout: true }]);
    });
  });
});

test('an edit made through the preview API is in the history, and blamed', async () => {
  const { dataDir, ids } = unpackFixture('v1-1.19.5-preview-api');
  const [lens, path] = [lensOn(dataDir), `${SHOP}/README.md`];
  expect((await lens.ask('file-history', { path })).edited).toMatchObject([{ id: ids['preview-api'] }]);
  expect((await lens.ask('blame', { path, text: '# Corner Crate\n' })).lines).toMatchObject([
    { sessionId: ids['preview-api'] },
  ]);
});
