import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { folderIn, type Home, isPresentIn, recordedFolderIn } from './home';
import { type Fields, fields, isFields, parseJson } from './json-values';

export function configNamesIn(folder: string | undefined): string[] {
  return folder ? ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name)) : [];
}

/** In OpenCode's order, in which later files win. */
export function userConfigFiles(home: Home): string[] {
  const folder = folderIn(home, 'config');
  const { OPENCODE_CONFIG, OPENCODE_CONFIG_DIR } = home.isOwn ? process.env : ({} as NodeJS.ProcessEnv);
  return [
    ...(folder ? [join(folder, 'config.json')] : []),
    ...configNamesIn(folder),
    OPENCODE_CONFIG ?? '',
    ...configNamesIn(OPENCODE_CONFIG_DIR),
  ].filter((file) => isPresentIn(home, file));
}

export function projectConfigFiles(home: Home, recordedFolder: string): string[] {
  const folder = recordedFolderIn(home, recordedFolder);
  const files = folder ? [...configNamesIn(folder), ...configNamesIn(join(folder, '.opencode'))] : [];
  return files.filter((file) => isPresentIn(home, file));
}

/** Reads JSON with comments. The error gives the line and none of the text, which may hold a key. */
export function parseSettings(content: string): Fields {
  const errors: ParseError[] = [];
  const value =
    parseJson(content) ?? (parse(content, errors, { allowTrailingComma: true, allowEmptyContent: true }) as unknown);
  const [first] = errors;
  if (first)
    throw new Error(`${printParseErrorCode(first.error)} on line ${content.slice(0, first.offset).split('\n').length}`);
  if (value !== undefined && !isFields(value)) throw new Error('it is not a JSON object');
  return fields(value);
}

export function loadSettings(path: string): Fields {
  return parseSettings(new TextDecoder().decode(readFileSync(path)));
}
