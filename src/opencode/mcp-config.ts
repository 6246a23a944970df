// Adds a local MCP server to OpenCode's configuration, and leaves every other byte of the file as it was.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  applyEdits,
  type Edit,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  stripComments,
} from 'jsonc-parser';
import writeFileAtomic from 'write-file-atomic';
import { cannotRead, describeError } from './errors';
import { openCodeFolder } from './locations';

const SERVER_NAME = 'session-lens';
const NEW_FILE = '{\n  "$schema": "https://opencode.ai/config.json"\n}\n';

export interface ConfigChange {
  path: string;
  /** Empty for a file that does not exist yet. */
  before: string;
  after: string;
}

/** As in JSON itself, the last of two equal keys counts. */
function valueAt(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== 'object') return undefined;
  return object.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

/** jsonc-parser's own `modify` reformats the neighbouring lines, and moves a trailing comment to the new property. */
function appendProperty(text: string, object: Node, key: string, value: object): Edit[] {
  const newline = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, object.offset);
  const closing = object.offset + object.length - 1;
  const end = text.slice(0, closing).trimEnd().length;
  const last = object.children?.at(-1);
  const lastEnd = last ? last.offset + last.length : end;
  const hasComma = stripComments(text.slice(lastEnd, closing)).includes(',');

  const lines = `"${key}": ${JSON.stringify(value, null, step)}${hasComma ? ',' : ''}`.split('\n');
  const property = lines.map((line) => newline + outer + step + line).join('');
  const closer = /[\r\n]/.test(text.slice(end, closing)) ? '' : newline + outer;
  return [
    { offset: lastEnd, length: 0, content: last && !hasComma ? ',' : '' },
    { offset: end, length: 0, content: property + closer },
  ];
}

function editsFor(text: string, root: Node, command: string[]): Edit[] {
  const entry = { type: 'local', command };
  const mcp = valueAt(root, 'mcp');
  if (!mcp) return appendProperty(text, root, 'mcp', { [SERVER_NAME]: entry });
  if (mcp.type !== 'object') throw new Error('its "mcp" is not an object');

  // Every release reads `mcp.<name>`. 2.x writes `mcp.servers.<name>`, and a file in that form stays in it.
  const nested = valueAt(mcp, 'servers');
  const servers = nested?.type === 'object' && valueAt(nested, 'type')?.type !== 'string' ? nested : mcp;
  const existing = valueAt(servers, SERVER_NAME) ?? valueAt(mcp, SERVER_NAME);
  if (!existing) return appendProperty(text, servers, SERVER_NAME, entry);

  // The user's other choices, such as a timeout, stay.
  const own = valueAt(existing, 'command');
  const [node, value] = own ? [own, command] : [existing, entry];
  const isCurrent = JSON.stringify(getNodeValue(node)) === JSON.stringify(value);
  return isCurrent ? [] : [{ offset: node.offset, length: node.length, content: JSON.stringify(value) }];
}

export function withMcpServer(text: string, command: string[]): string {
  // A space in place of a byte order mark keeps the offsets.
  const json = text.replace(/^\ufeff/, ' ');
  if (!stripComments(json).trim()) return withMcpServer(text + (json.trim() ? '\n' : '') + NEW_FILE, command);
  const errors: ParseError[] = [];
  const root = parseTree(json, errors, { allowTrailingComma: true });
  if (errors[0]) throw new Error(`line ${text.slice(0, errors[0].offset).split('\n').length} is not valid JSON`);
  if (root?.type !== 'object') throw new Error('it does not hold a JSON object');
  return applyEdits(text, editsFor(text, root, command));
}

/** Fatal, since text that was decoded wrongly would be written back wrongly. */
function readConfig(path: string): string {
  return existsSync(path) ? new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path)) : '';
}

/** Works out the change to the user's own configuration, and writes nothing. */
export function planMcpServer(command: string[], env: NodeJS.ProcessEnv = process.env): ConfigChange {
  const folder = env.OPENCODE_CONFIG_DIR || openCodeFolder('config', env);
  // Both generations read both names, and this one wins.
  const path = join(folder, existsSync(join(folder, 'opencode.jsonc')) ? 'opencode.jsonc' : 'opencode.json');
  try {
    const before = readConfig(path);
    return { path, before, after: withMcpServer(before, command) };
  } catch (error) {
    throw new Error(`${cannotRead(path, describeError(error))} It was left as it is.`, { cause: error });
  }
}

export async function applyConfigChange({ path, before, after }: ConfigChange): Promise<void> {
  if (readConfig(path) !== before) throw new Error(`${path} has changed since, so it was left as it is. Try again.`);
  mkdirSync(dirname(path), { recursive: true });
  await writeFileAtomic(path, after);
}
