import { posix, win32 } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSessionInfo } from '../../../src/opencode/layouts/session-info';
import { readV1Message, withV1Parts } from '../../../src/opencode/layouts/v1-message';
import { withV2Content } from '../../../src/opencode/layouts/v2-message';
import { messageSchema } from '../../../src/opencode/model';
import { readPrice } from '../../../src/opencode/prices';
import { parsePatchText } from '../../../src/opencode/tools/patch-text';
import { normalizePath, pathWithin, resolvePath } from '../../../src/shared/paths';
import { unpackFixture } from '../../support/fixtures';
import { exportsOf } from './oracles';

const check = (property, numRuns = 300) => fc.assert(property, { seed: 1, numRuns });

const name = fc.constantFrom('src', 'a b', 'Ünï', '价格', '.git', '...', 'x.ts');
const step = fc.oneof(name, fc.constantFrom('.', '..', ''));
const relativePath = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));

test('a patch gives back the sections that it was written from', () => {
  const content = fc.oneof(fc.string(), fc.constantFrom('*** End Patch', '*** Add File: decoy', '@@'));
  const lines = (...signs) => fc.array(fc.tuple(fc.constantFrom(...signs), content).map((pair) => pair.join('')));
  const section = (action, fields) => fc.record({ action: fc.constant(action), path: relativePath, ...fields });
  const sections = fc.array(
    fc.oneof(
      section('add', { lines: lines('+') }),
      section('delete', { lines: fc.constant([]) }),
      section('update', { lines: lines(' ', '+', '-', '@@ '), movedTo: fc.option(relativePath, { nil: undefined }) }),
    ),
  );
  const VERBS = { add: 'Add', update: 'Update', delete: 'Delete' };
  check(
    fc.property(sections, fc.constantFrom('\n', '\r\n'), (written, newline) => {
      const body = written.flatMap(({ action, path, movedTo, lines }) => [
        `*** ${VERBS[action]} File: ${path}`,
        ...(movedTo ? [`*** Move to: ${movedTo}`] : []),
        ...lines,
      ]);
      expect(parsePatchText(['*** Begin Patch', ...body, '*** End Patch', ''].join(newline))).toEqual(written);
    }),
  );
});

test('a POSIX path resolves as Node resolves it', () => {
  check(
    fc.property(relativePath, name, fc.array(step), (folder, first, rest) => {
      const path = [first, ...rest].join('/');
      expect(resolvePath(`/${folder}`, path)).toBe(posix.resolve(`/${folder}`, path));
    }),
  );
});

test('every spelling of a Windows path normalises as Node does', () => {
  const steps = fc.array(fc.tuple(fc.constantFrom('/', '\\'), step), { minLength: 1 });
  check(
    fc.property(fc.constantFrom('c:', 'C:', '\\\\?\\C:'), steps, (drive, rest) => {
      const tail = rest.flat().join('');
      const normal = normalizePath(drive + tail);
      expect(normal).toBe(win32.resolve(`C:${tail}`).replaceAll('\\', '/'));
      expect(normalizePath(normal)).toBe(normal);
    }),
  );
});

test('a path is within its folder, and not within one whose name it only starts with', () => {
  check(
    fc.property(fc.constantFrom('/', 'C:/', '//host/share/'), relativePath, relativePath, (root, folder, file) => {
      expect(pathWithin(root + folder, resolvePath(root + folder, file))).toBe(file);
      expect(pathWithin(root + folder, `${root}${folder}2/${file}`)).toBeUndefined();
    }),
  );
});

const anyJson = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom({ toString: 1 }, 1e300, -1, '', []));

function placesIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

/** Recorded rows, with some of their fields replaced by any JSON. */
const altered = (rows) =>
  fc.tuple(fc.constantFrom(...rows), fc.array(fc.tuple(fc.nat(), anyJson), { size: 'small' })).map(([row, changes]) => {
    const copy = structuredClone(row);
    const places = placesIn(copy);
    for (const [index, value] of changes) {
      const [holder, key] = places[index % places.length];
      holder[key] = structuredClone(value);
    }
    return copy;
  });

const session = readSessionInfo({ id: 's', time: { created: 1 }, directory: '/shop' }, 'file', '1.x', new Map());
const recorded = (fixture) => exportsOf(unpackFixture(fixture)).flatMap(({ messages }) => messages);
const asRow = (value) => (value?.constructor === Object ? value : 'malformed');
const problemsOf = (message) => messageSchema.safeParse(message).error?.issues;

test('a 1.x row of any shape gives a valid message', () => {
  check(
    fc.property(altered(recorded('v1-1.19.5')), ({ info, parts }) => {
      const rows = [parts].flat().map((part) => ['part', asRow(part)]);
      expect(problemsOf(withV1Parts(readV1Message('m', 1, asRow(info), session), rows, session))).toBeUndefined();
    }),
    2000,
  );
});

test('a 2.x row of any shape gives a valid message', () => {
  const head = { id: 'm', role: 'assistant', createdAt: 1, parts: [], directory: '/shop' };
  const rows = recorded('v2-2.2.5').map((data) => altered([data]).map((changed) => [data.type, changed]));
  check(
    fc.property(fc.oneof(...rows), ([type, data]) => {
      expect(problemsOf(withV2Content(head, type, data, [], session))).toBeUndefined();
    }),
    2000,
  );
});

test('a price of any shape is refused, or made of amounts', () => {
  const price = { input: 3, output: 15, cache_read: 0.3, context_over_200k: { input: 6, output: 22 } };
  check(
    fc.property(altered([price, [price, { input: 6, output: 22, tier: { size: 1000 } }]]), (cost) => {
      const read = readPrice(cost);
      const amounts = read ? [read, ...read.tiers].flatMap((rate) => [rate.input, rate.output, rate.cacheRead]) : [];
      expect(amounts.filter((amount) => !(amount >= 0))).toEqual([]);
    }),
  );
});
