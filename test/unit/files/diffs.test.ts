import { describe, expect, test } from 'vitest';
import { fileCalls } from '../../support/file-calls';
import { LAYOUTS } from '../../support/scripted-history';
import { scripted } from '../../support/scripted-lens';

const PATH = '/home/dev/shop/list.txt';
const OLD = Array.from({ length: 20 }, (_, index) => `line ${index + 1}.\n`).join('');
const NEW = OLD.replace('line 10.', 'line ten.');

describe.each(LAYOUTS)('%s, with no snapshots', (layout) => {
  const { read, write, edit, patch } = fileCalls(layout);
  const change = edit(PATH, OLD, 'line 10.', 'line ten.');

  async function diffOf(...calls) {
    const { history, lens } = scripted(layout);
    const { id } = history.session({}, 'Go.', ...calls.map((call) => ({ calls: [call] })));
    return (await lens.ask('session-diff', { sessionId: id })).files;
  }

  test('a read gives the whole file around an edit, a patch or an overwrite', async () => {
    for (const call of [change, patch({ path: PATH, before: OLD, after: NEW }), write(PATH, NEW, true)])
      expect(await diffOf(read(PATH, OLD), call)).toEqual([{ path: PATH, before: OLD, after: NEW, isWhole: true }]);
  });

  test('a file that a read showed to be empty is known whole', async () => {
    const empty = { ...read(PATH, ''), output: '<content>\n\n\n(End of file - total 0 lines)\n</content>' };
    expect(await diffOf(empty, write(PATH, NEW, true))).toEqual([
      { path: PATH, before: '', after: NEW, isWhole: true },
    ]);
  });

  test('with no read, only the stored lines are shown', async () => {
    const around = (text: string) => text.slice(text.indexOf('line 6.'), text.indexOf('line 15.'));
    expect(await diffOf(change)).toEqual([{ path: PATH, before: around(OLD), after: around(NEW), isWhole: false }]);
    expect(await diffOf(write(PATH, NEW, true))).toEqual([{ path: PATH, before: '', after: NEW, isWhole: false }]);
  });

  test('a read that the stored diff shows to be outdated is not passed off as the file', async () => {
    for (const outdated of [OLD.replace('line 9.', 'line nine.'), `A heading.\n${OLD}`])
      expect(await diffOf(read(PATH, outdated), change)).toMatchObject([{ isWhole: false }]);
  });

  test('replacements are taken as plain text, and line endings are kept', async () => {
    const [before, after] = [OLD, OLD.replace('line 10.\n', () => '$& and\nmore\n')].map((text) =>
      text.replaceAll('\n', '\r\n'),
    );
    const calls = [write(PATH, before), edit(PATH, before, 'line 10.\n', '$& and\nmore\n')];
    expect(await diffOf(...calls)).toEqual([{ path: PATH, before: '', after, isWhole: true }]);
  });

  test('a file is followed through a move', async () => {
    const movedTo = '/home/dev/shop/moved.txt';
    const calls = [patch({ path: PATH, movedTo, before: OLD, after: NEW }), edit(movedTo, NEW, 'ten', 'X')];
    expect(await diffOf(read(PATH, OLD), ...calls)).toEqual([
      { path: movedTo, before: OLD, after: NEW.replace('ten', 'X'), isWhole: true },
    ]);
  });

  test('a deleted file can be had back from the stored diff', async () => {
    expect(await diffOf(patch({ path: PATH, before: OLD }))).toMatchObject([{ before: OLD, after: '' }]);
  });

  test('an undone edit has a diff of its own, but is not in that of its session', async () => {
    const { history, lens } = scripted(layout);
    const session = history.session({}, 'Look.', { calls: [read(PATH, OLD)] });
    const turn = history.say(session, 'Go.', { calls: [change] });
    history.stageRevert(session, turn);
    const place = { sessionId: session.id, messageId: turn.steps[0].id, part: 0, path: PATH };
    expect(await lens.ask('edit-diff', place)).toMatchObject({ before: OLD, after: NEW, isWhole: true });
    expect((await lens.ask('session-diff', place)).files).toEqual([]);
    await expect(lens.ask('edit-diff', { ...place, part: 1 })).rejects.toThrow('That edit no longer exists.');
  });
});
