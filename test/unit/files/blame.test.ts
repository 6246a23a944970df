import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scoreGeneratedHistories, scoreRecordedHistories } from '../../support/blame-accuracy';
import { fileCalls } from '../../support/file-calls';
import { LAYOUTS } from '../../support/scripted-history';
import { scripted } from '../../support/scripted-lens';
import { temporaryFolder } from '../../support/temporary';

const PATH = '/home/dev/shop/cart.ts';
const OLD = 'function total(items) {\n  let sum = 0;\n  return sum;\n}\n';
const LOOP = '  for (const item of items) {\n    sum += item.price;\n  }\n';
const NEW = OLD.replace('  return', `${LOOP}  return`);

test('every line of the recorded histories is right', async () => {
  const { mistakes, written } = await scoreRecordedHistories();
  expect(mistakes).toEqual([]);
  expect(written).toBeGreaterThan(200);
});

test("generated histories with a person's edits are within the targets", async () => {
  const { precision, recall } = await scoreGeneratedHistories([1001, 1002, 1003, 1004, 1005, 1006]);
  expect(precision).toBeGreaterThanOrEqual(0.98);
  expect(recall).toBeGreaterThanOrEqual(0.9);
});

describe.each(LAYOUTS)('%s', (layout) => {
  const { read, write, edit, patch } = fileCalls(layout);
  const addLoop = edit(PATH, OLD, '  return', `${LOOP}  return`);

  /** Sessions are called A, B, and so on, and a line with no claim is a dot. */
  function after(...sessions) {
    const { history, lens } = scripted(layout);
    const made = sessions.map((calls, index) =>
      history.session({ title: 'ABC'[index] }, 'Go.', ...calls.map((call) => ({ calls: [call] }))),
    );
    const blame = async (text: string, path = PATH) => {
      const { lines, edits } = await lens.ask('blame', { path, text });
      return lines.map(({ edit }) => edits[edit!]?.title ?? '.').join('');
    };
    return { history, made, blame };
  }

  test("lines are followed through a person's changes, and quoted lines get no claim", async () => {
    const { blame } = after([addLoop]);
    expect(await blame(NEW)).toBe('..AAA..');
    expect(await blame(`\ufeff// Totals\n\n${NEW}`.replaceAll('  ', '\t').replaceAll('\n', '\r\n'))).toBe('....AAA..');
    expect(await blame(NEW.replace('item.price', 'item.cost'))).toMatch(/^\.\.A\..\.\.$/);
    expect(await blame(`${OLD}${'// filler\n'.repeat(100)}${LOOP}`)).toMatch(/^\.{104}AA.$/);
    expect(await blame(OLD)).toBe('....');
    expect(await blame('')).toBe('');
  });

  test('an edit that only indents a line does not take it', async () => {
    const guarded = `  if (items.length > 0) {\n${LOOP.replace(/^ /gm, '   ')}  }\n`;
    const { blame } = after([addLoop], [edit(PATH, NEW, LOOP, guarded)]);
    expect(await blame(NEW.replace(LOOP, guarded))).toMatch(/^\.\.BAA(AB|BA)\.\.$/);
  });

  test('a replacement of every occurrence takes each line that it changed', async () => {
    const { blame } = after([addLoop], [edit(PATH, NEW, 'sum', 'amount', true)]);
    expect(await blame(NEW.replaceAll('sum', 'amount'))).toBe('.BABAB.');
  });

  test('a whole-file write takes only what a read or an older edit does not show', async () => {
    expect(await after([read(PATH, OLD), write(PATH, NEW, true)]).blame(NEW)).toBe('..AAA..');
    expect(await after([write(PATH, OLD)], [write(PATH, NEW, true)]).blame(NEW)).toBe('AABBBAA');
    const glances = Array.from({ length: 10 }, () => read(PATH, 'function total(items) {\n'));
    expect(await after([read(PATH, OLD), ...glances, write(PATH, NEW, true)]).blame(NEW)).toBe('..AAA..');
    const readme = '# Shop\n\nA shop with discounts.\n';
    expect(await after([read(PATH, '# Shop\n\nA shop.\n'), write(PATH, readme, true)]).blame(readme)).toBe('..A');
  });

  test('lines follow a rename, but not into a new file of the same name', async () => {
    const movedTo = '/home/dev/shop/total.ts';
    const { blame } = after(
      [write(PATH, OLD)],
      [patch({ path: PATH, movedTo, before: OLD, after: NEW })],
      [write(PATH, 'export {};\n')],
    );
    expect(await blame(NEW, movedTo)).toBe('AABBBAA');
    expect(await blame(`export {};\n${OLD}`)).toBe('C....');
  });

  test('lines stay with a file that is moved away and back', async () => {
    const move = (path: string, movedTo: string) => patch({ path, movedTo, before: OLD, after: OLD });
    const { blame } = after(
      [write(PATH, OLD)],
      [move(PATH, 'lib.ts'), write(PATH, 'export {};\n')],
      [move('lib.ts', PATH)],
    );
    expect(await blame(OLD)).toBe('AAAA');
  });

  test('an undone edit is claimed only where it still stands whole, as it does outside git', async () => {
    const { history, made, blame } = after([addLoop]);
    history.stageRevert(made[0], made[0].turns[0]);
    expect(await blame(NEW)).toBe('..AAA..');
    expect(await blame(NEW.replace('item.price', 'item.cost'))).toBe('.......');
  });
});

test('lines can come from another file, and a file that cannot be blamed is refused with the cause', async () => {
  const { history, lens } = scripted();
  const { id } = history.session({}, 'Go.', { calls: [fileCalls('1.x').write(PATH, OLD)] });
  const contents = join(temporaryFolder(), 'unsaved.ts');
  await expect(lens.ask('blame', { path: contents })).rejects.toThrow(contents);
  writeFileSync(contents, `\ufeff${OLD}`);
  expect((await lens.ask('blame', { path: PATH, contents })).lines.map(({ sessionId }) => sessionId)).toEqual([
    id,
    id,
    id,
    id,
  ]);
  writeFileSync(contents, OLD, 'utf16le');
  await expect(lens.ask('blame', { path: PATH, contents })).rejects.toThrow('it is not UTF-8 text');
});
