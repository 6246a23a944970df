import { chmodSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { diffChars } from 'diff';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { applyConfigChange, planMcpServer, withMcpServer } from '../../../src/opencode/mcp-config';
import { temporaryFolder } from '../../support/temporary';

const COMMAND = ["C:\\Users\\Zoë O'Neil\\bin\\session-lens.cmd", 'mcp'];
const ENTRY = { type: 'local', command: COMMAND };

function parsed(text: string) {
  const errors = [];
  const value = parse(text.replace(/^\ufeff/, ''), errors, { allowTrailingComma: true, allowEmptyContent: true });
  expect(errors).toEqual([]);
  return value;
}

function configFolder(files: Record<string, string | Buffer> = {}) {
  const env = { XDG_CONFIG_HOME: temporaryFolder() };
  const folder = join(env.XDG_CONFIG_HOME, 'opencode');
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return { folder, plan: () => planMcpServer(COMMAND, env) };
}

test.each([
  ['an empty file', ''],
  ['only a comment', '// later'],
  ['an empty object', '{}'],
  ['one line', '{"model":"a/b"}'],
  ['a trailing comma', '{\n  "model": "a/b",\n}\n'],
  ['a comma in a comment', '{\n  "model": "a/b" // cheap, fast\n  /* } */\n}\n'],
  ['an empty mcp', '{\n  "mcp": { /* none yet */ },\n  "model": "a/b"\n}'],
  ['another server', '{\n    "mcp": {\n        "docs": { "type": "remote", "url": "http://docs.test" }\n    }\n}'],
  ['a server called servers', '{ "mcp": { "servers": { "type": "local", "command": ["x"] } } }'],
  ['mcp twice', '{ "mcp": {}, "mcp": { "a": { "enabled": false } } }'],
  ['a byte order mark', '\ufeff{\r\n\t"model": "价格"\r\n}\r\n'],
])('with %s, the server is added and nothing is taken away', (_, before) => {
  const after = withMcpServer(before, COMMAND);
  const old = parsed(before) ?? {};
  expect(parsed(after)).toMatchObject({ ...old, mcp: { ...old.mcp, 'session-lens': ENTRY } });
  expect(diffChars(before, after).filter(({ removed }) => removed)).toEqual([]);
  expect(withMcpServer(after, COMMAND)).toBe(after);
});

test('the new lines follow the line endings and indentation of the file, and comments stay on their lines', () => {
  const lines = (...own: string[]) => own.join('\r\n');
  expect(withMcpServer(lines('{', '\t"mcp": {', '\t\t"a": {"enabled":false} // off', '\t}', '}'), ['x'])).toBe(
    lines(
      ...['{', '\t"mcp": {', '\t\t"a": {"enabled":false}, // off', '\t\t"session-lens": {', '\t\t\t"type": "local",'],
      ...['\t\t\t"command": [', '\t\t\t\t"x"', '\t\t\t]', '\t\t}', '\t}', '}'],
    ),
  );
});

test("a file in 2.x's form stays in it", () => {
  expect(parsed(withMcpServer('{ "mcp": { "servers": {} } }', COMMAND))).toEqual({
    mcp: { servers: { 'session-lens': ENTRY } },
  });
});

test('an earlier entry gets the new command, and keeps its other settings', () => {
  const before = '{ "mcp": { "session-lens": { "type": "local", "command": ["old"], "timeout": 9 } } }';
  expect(parsed(withMcpServer(before, COMMAND)).mcp).toEqual({ 'session-lens': { ...ENTRY, timeout: 9 } });
});

test.each([
  ['{\n  "model": "a/b"\n  "theme": "x"\n}', 'line 3 is not valid JSON'],
  ['[]', 'does not hold a JSON object'],
  ['{ "mcp": null }', '"mcp" is not an object'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'utf-8'],
])('%j is refused with the cause', (content, cause) => {
  expect(configFolder({ 'opencode.json': content }).plan).toThrow(cause);
});

test('the file that wins is the one changed, and a missing one is created', async () => {
  const both = configFolder({ 'opencode.json': '{}', 'opencode.jsonc': '{}' });
  expect(both.plan().path).toBe(join(both.folder, 'opencode.jsonc'));
  const folder = join(temporaryFolder(), 'own');
  await applyConfigChange(planMcpServer(COMMAND, { OPENCODE_CONFIG_DIR: folder }));
  expect(JSON.parse(readFileSync(join(folder, 'opencode.json'), 'utf8')).mcp).toEqual({ 'session-lens': ENTRY });
});

test('a file that changed after the change was shown is left alone', async () => {
  const change = configFolder({ 'opencode.json': '{}' }).plan();
  writeFileSync(change.path, '{ "model": "a/b" }');
  await expect(applyConfigChange(change)).rejects.toThrow('has changed since');
  expect(readFileSync(change.path, 'utf8')).toBe('{ "model": "a/b" }');
});

test.skipIf(process.platform === 'win32')('a link to a private file stays one', async () => {
  const { folder, plan } = configFolder({ 'dotfile.json': '\ufeff{}' });
  const [file, link] = [join(folder, 'dotfile.json'), join(folder, 'opencode.json')];
  chmodSync(file, 0o600);
  symlinkSync(file, link);
  await applyConfigChange(plan());
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, 'utf8')).toMatch(/^\ufeff\{\n {2}"mcp"/);
});
