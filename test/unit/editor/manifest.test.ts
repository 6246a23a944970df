import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contributes } from '../../../package.json';

const folder = join(import.meta.dirname, '../../../src/editor');
const source = readdirSync(folder, { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => readFileSync(join(folder, name), 'utf8'))
  .join('\n');
const declared = contributes.commands.map(({ command }) => command);

test('menus and welcome views name only declared commands', () => {
  const linked = [...JSON.stringify(contributes).matchAll(/\(command:(sessionLens\.\w+)\)/g)].map(
    ([, command]) => command,
  );
  const inMenus = Object.values(contributes.menus).flatMap((items) => items.flatMap(({ command }) => command ?? []));
  expect([...linked, ...inMenus].filter((command) => !declared.includes(command))).toEqual([]);
});

test('every declared command has a handler', () => {
  expect(declared.filter((command) => !new RegExp(`\\b${command.split('.')[1]}(:|\\(|,| })`).test(source))).toEqual([]);
});

test('a workspace cannot name a program, a server or a folder', () => {
  const risky = Object.entries(contributes.configuration.properties).filter(([name]) =>
    /program|address|folder/i.test(name),
  );
  expect(risky.length).toBeGreaterThan(2);
  expect(risky.filter(([, { scope }]) => scope !== 'machine')).toEqual([]);
});
