import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fileCalls } from '../../support/file-calls';
import { LAYOUTS } from '../../support/scripted-history';
import { scripted } from '../../support/scripted-lens';
import { temporaryFolder } from '../../support/temporary';

const git = (cwd: string, ...words: string[]) =>
  execFileSync('git', ['-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', ...words], { cwd, stdio: 'pipe' })
    .toString()
    .trim();

/** Returns the id that OpenCode gives it. */
function makeRepository(folder: string) {
  mkdirSync(join(folder, 'src'), { recursive: true });
  writeFileSync(join(folder, 'src/cart.ts'), folder);
  git(folder, 'init');
  git(folder, 'add', '.');
  git(folder, 'commit', '--no-gpg-sign', '-m', 'Start');
  return git(folder, 'rev-parse', 'HEAD');
}

describe.each(LAYOUTS)('%s', (layout) => {
  const { edit, patch, write } = fileCalls(layout);

  function setUp() {
    const { history, lens } = scripted(layout);
    const edits = (options, ...calls) => history.session(options, 'Go.', { calls });
    const editorsOf = async (path: string) =>
      (await lens.ask('file-history', { path })).edited.map(
        ({ title, otherCheckout }) => title + (otherCheckout ? ' elsewhere' : ''),
      );
    return { history, lens, edits, editorsOf };
  }

  test('a file is known through a link, a worktree, a clone and a move, but not in another project', async () => {
    const { edits, editorsOf } = setUp();
    const home = temporaryFolder();
    const directory = join(home, 'shop');
    edits({ title: 'A', directory, projectId: makeRepository(directory) }, edit('src/cart.ts', 'a\n', 'a', 'b'));
    const cartIn = (folder: string) => editorsOf(join(home, folder, 'src/cart.ts'));
    symlinkSync(directory, join(home, 'link'), 'junction');
    git(directory, 'worktree', 'add', '../worktree');
    git(home, 'clone', 'shop', 'clone');
    makeRepository(join(home, 'other'));
    makeRepository(join(home, 'shop/vendor'));

    expect(await cartIn('shop')).toEqual(['A']);
    expect(await cartIn('link')).toEqual(['A']);
    expect(await editorsOf(relative(process.cwd(), join(directory, 'src/cart.ts')))).toEqual(['A']);
    expect(await cartIn('worktree')).toEqual(['A elsewhere']);
    expect(await cartIn('clone')).toEqual(['A elsewhere']);
    expect(await editorsOf(join(home, 'clone/src'))).toEqual(['A elsewhere']);
    expect(await editorsOf(join(home, 'clone'))).toEqual(['A elsewhere']);
    expect(await cartIn('other')).toEqual([]);
    expect(await cartIn('shop/vendor')).toEqual([]);
    expect(await editorsOf(join(directory, 'cart.ts'))).toEqual([]);
    renameSync(directory, join(home, 'moved'));
    expect(await cartIn('moved')).toEqual(['A elsewhere']);
  });

  test('two known projects keep their files of the same name apart', async () => {
    const { edits, editorsOf } = setUp();
    edits({ title: 'A', directory: '/home/dev/shop' }, write('src/index.ts', 'a'), write('../blog/notes.md', 'a'));
    edits({ title: 'B', directory: '/home/dev/blog' }, write('./src/index.ts', 'b'), write('src/Index.ts', 'b'));
    expect(await editorsOf('/home/dev/shop/src/index.ts')).toEqual(['A']);
    expect(await editorsOf('/home/dev/blog/src/index.ts')).toEqual(['B']);
    expect(await editorsOf('/home/dev/shop/src/Index.ts')).toEqual([]);
    expect(await editorsOf('/home/dev/blog/notes.md')).toEqual(['A']);
    expect(await editorsOf('/home/dev/blog')).toEqual(['B', 'A']);
  });

  test('Windows paths match in either slash and any case', async () => {
    const { lens, edits, editorsOf } = setUp();
    const projectId = 'a'.repeat(40);
    edits({ title: 'A', directory: 'C:\\Dev\\Shop', projectId }, write('C:\\Dev\\Shop\\src\\Cart.ts', 'a'));
    edits({ title: 'B', directory: 'c:/dev/shop', projectId }, write('SRC\\cart.ts', 'b', true));
    edits({ title: 'C', directory: '\\\\server\\share\\shop', projectId }, write('src/cart.ts', 'c', true));
    for (const path of ['C:\\Dev\\Shop\\src\\Cart.ts', 'c:/DEV/shop/src/cart.ts', 'C:\\dev\\shop\\Src\\'])
      expect(await editorsOf(path), path).toEqual(['C elsewhere', 'B', 'A']);
    expect(await editorsOf('D:\\Dev\\Shop\\src\\Cart.ts')).toEqual([]);
    expect((await lens.ask('file-impact', {})).files).toMatchObject([{ edits: 3, sessions: 3 }]);
    const twice = edits(
      { directory: 'C:/Dev/Shop', projectId },
      write('a.ts', 'one\n'),
      edit('A.ts', 'one\n', 'one', 'two'),
    );
    expect((await lens.ask('session-diff', { sessionId: twice.id })).files).toMatchObject([
      { before: '', after: 'two\n', isWhole: true },
    ]);
  });

  test('a folder is found whatever characters its name has', async () => {
    const { edits, editorsOf } = setUp();
    edits({ title: 'A' }, write('[id] 100% "Été"/a.ts', 'a'));
    expect(await editorsOf('/home/dev/shop/[id] 100% "Été"')).toEqual(['A']);
  });

  test('history follows renames, and leaves behind a later file of the old name', async () => {
    const { edits, editorsOf } = setUp();
    const move = (path: string, movedTo: string) => patch({ path, movedTo, before: 'a\n', after: 'a\n' });
    edits({ title: 'A' }, write('one.ts', 'a\n'));
    edits({ title: 'B' }, move('one.ts', 'lib/two.ts'));
    edits({ title: 'C' }, write('one.ts', 'c\n'));
    edits({ title: 'D' }, move('lib/two.ts', 'three.ts'));
    edits({ title: 'E' }, move('three.ts', 'lib/two.ts'));
    expect(await editorsOf('/home/dev/shop/lib/two.ts')).toEqual(['E', 'D', 'B', 'A']);
    edits({ title: 'F' }, move('one.ts', 'lib/two.ts'));
    expect(await editorsOf('/home/dev/shop/lib/two.ts')).toEqual(expect.arrayContaining(['F', 'E', 'C']));
  });

  test('a file that is moved back and forth many times has each move once', async () => {
    const { history, lens } = setUp();
    const names = ['a.ts', 'b.ts'];
    const moves = Array.from({ length: 60 }, (_, index) => ({
      calls: [patch({ path: names[index % 2], movedTo: names[1 - (index % 2)], before: 'a\n', after: 'a\n' })],
    }));
    history.session({}, 'Go.', ...moves);
    const { edited } = await lens.ask('file-history', { path: '/home/dev/shop/a.ts' });
    expect(edited[0].touches.filter(({ movedFrom }) => movedFrom)).toHaveLength(60);
  });

  test('the lens follows the agent as it works', async () => {
    const { history, lens, edits } = setUp();
    const session = edits({}, write('a.ts', 'a'));
    const lensOnFile = () => lens.ask('file-lens', { path: '/home/dev/shop/b.ts' });
    expect(await lensOnFile()).toEqual({ edited: 0, changed: 0, read: 0, warnings: [] });
    const turn = history.say(session, 'More.', { calls: [write('b.ts', 'b')] });
    expect(await lensOnFile()).toMatchObject({ edited: 1, lastAt: turn.steps[0].completedAt });
    history.remove(session);
    expect(await lensOnFile()).toMatchObject({ edited: 0 });
  });
});
