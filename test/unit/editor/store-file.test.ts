import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { changeStore, readStore } from '../../../src/editor/stored/store-file';
import { temporaryFolder } from '../../support/temporary';

/** As release 0.1.0 writes it. Every later release must open this whole. */
const VERSION_1 = `{
  "version": 1,
  "sessions": { "ses_a": { "pinned": true, "tags": ["vat", "später"], "note": "Ask accounting" } },
  "searches": [{ "query": "retry role:user", "mode": "words" }, { "query": "E[A-Z]+", "mode": "regex" }]
}`;

function fileWith(content?: string) {
  const path = join(temporaryFolder(), 'annotations.json');
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

test.each([VERSION_1, `\ufeff${VERSION_1.replaceAll('\n', '\r\n')}`])('opens format 1 whole', async (content) => {
  expect(await readStore(fileWith(content))).toEqual(JSON.parse(VERSION_1));
});

test('keeps fields that it does not know', async () => {
  const path = fileWith(VERSION_1.replace('"pinned"', '"colour": "red", "pinned"'));
  await changeStore(path, (stored) => stored.searches.pop());
  expect((await readStore(path)).sessions.ses_a).toHaveProperty('colour', 'red');
});

test.each([
  [VERSION_1.replace('1', '2'), 'a newer Session Lens wrote it'],
  [VERSION_1.slice(0, 60), 'JSON'],
  [VERSION_1.replace('["vat", "später"]', '"vat"'), 'not in the expected format'],
])('never overwrites a file that it cannot read', async (content, cause) => {
  const path = fileWith(content);
  await expect(changeStore(path, (stored) => stored.searches.pop())).rejects.toThrow(
    new RegExp(`annotations.json.*${cause}`),
  );
  expect(readFileSync(path, 'utf8')).toBe(content);
});

test('loses no change when several windows write at once', async () => {
  const path = fileWith();
  const module = pathToFileURL(join(import.meta.dirname, '../../../src/editor/stored/store-file.ts'));
  const script = `const { changeStore } = await import('${module}');
    const [, path, window] = process.argv;
    for (let pin = 0; pin < 25; pin++) await changeStore(path, ({ sessions }) => (sessions[window + pin] = { pinned: true }));`;
  const run = (window) =>
    promisify(execFile)(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, path, window]);
  await Promise.all(['a', 'b', 'c'].map(run));
  expect(Object.keys((await readStore(path)).sessions)).toHaveLength(75);
});
