import { distinct } from '../../shared/collections';
import { resolvePath, shortenPath } from '../../shared/paths';
import { type Fields, fields, leaves, list, number, text } from '../json-values';
import type { FilePart, ToolPart } from '../model';
import { editsOf, scriptEdits } from './edits';

/** Both generations' names. 2.x keeps 1.x names in the sessions that it imported. */
const KINDS = new Map<string, ToolPart['kind']>([
  ['read', 'read'],
  ['edit', 'edit'],
  ['multiedit', 'edit'],
  ['write', 'edit'],
  ['patch', 'edit'],
  ['apply_patch', 'edit'],
  ['bash', 'command'],
  ['shell', 'command'],
  ['glob', 'search'],
  ['grep', 'search'],
  ['list', 'search'],
  ['task', 'subagent'],
  ['subagent', 'subagent'],
  ['todowrite', 'todo'],
  ['todo', 'todo'],
  ['webfetch', 'web'],
  ['websearch', 'web'],
]);

const TITLE_KEYS = ['command', 'pattern', 'url', 'query', 'description', 'name', 'tool'];
export const TITLE_LENGTH = 300;
/** 2.x names the file only in the text that it gives the model. */
const SAVED_OUTPUT = /(?:[A-Za-z]:)?[\\/][^\s"'<>]*[\\/](?:shell|tool-output)[\\/][^\s"'<>\]]*[^\s"'<>\].,;)]/;

/** 1.x ends the turn on these. A refusal that comes with feedback lets it go on. */
const REFUSAL = /The user (?:rejected permission to use this specific tool call\.|dismissed this question)/;

const RENAMED = [
  ['bash', 'shell'],
  ['apply_patch', 'patch'],
  ['task', 'subagent'],
];

/** A tool's names in both generations. */
export function namesOfTool(name: string): string[] {
  return RENAMED.find((names) => names.includes(name)) ?? [name];
}

/** Code Mode's tool, which runs a script that calls other tools. */
export function isScript({ tool }: { tool: string }): boolean {
  return tool === 'execute';
}

export function wasRefused({ error }: ToolPart): boolean {
  return error !== undefined && REFUSAL.test(error);
}

/** A tool call, once a layout's reader has found its fields. */
export interface RecordedCall {
  tool: string;
  status: unknown;
  input: unknown;
  output: string;
  metadata: Fields;
  error?: string;
  startedAt?: number;
  endedAt?: number;
  attachments?: FilePart[];
}

/** Why a command did not run to its end. OpenCode records such a call as completed, often with no exit code. */
function stopOf({ timeout, signal, killed, exit }: Fields): string | undefined {
  if (timeout === true) return 'Timed out';
  if (text(signal)) return `Killed by ${text(signal)}`;
  if (killed) return 'Killed';
  return exit === null ? 'Timed out or interrupted' : undefined;
}

/** Says what a call meant: its kind, whether it really succeeded, and the files that it touched. */
export function interpretCall(call: RecordedCall, directory: string): ToolPart {
  const { tool, output, metadata, startedAt, endedAt, attachments } = call;
  const input = fields(call.input);
  const kind = KINDS.get(tool) ?? 'other';
  const exitCode = kind === 'command' ? number(metadata.exit) : undefined;
  // Only the launch of a background command has completed.
  const hasEnded = call.status === 'completed' && !(kind === 'command' && metadata.status === 'running');
  const stop = kind === 'command' && hasEnded ? stopOf(metadata) : undefined;
  const error = call.error ?? (tool === 'invalid' ? text(input.error) : stop);
  const scriptFailed = isScript(call) && metadata.error === true;
  const failed = call.status === 'error' || tool === 'invalid' || scriptFailed || Boolean(exitCode || stop);
  const status = failed ? 'failed' : hasEnded ? 'completed' : 'running';
  const part: ToolPart = {
    type: 'tool',
    tool,
    kind,
    title: '',
    status,
    input,
    output,
    error,
    exitCode,
    startedAt,
    endedAt,
  };

  if (kind === 'read' || kind === 'edit') {
    const named = text(input.filePath) ?? text(input.path);
    part.path = named ? resolvePath(directory, named) : undefined;
    if (kind === 'edit' && status === 'completed') part.edits = editsOf(part, metadata, directory);
  } else if (isScript(call)) {
    // What a script wrote before it failed still stands.
    const edits = scriptEdits(metadata, directory);
    if (edits.length > 0) part.edits = edits;
  } else if (kind === 'subagent') {
    part.subagentId = text(metadata.sessionId) ?? text(metadata.sessionID);
  } else if (kind === 'todo' && Array.isArray(input.todos)) {
    part.todos = list(input.todos)
      .map(fields)
      .map((todo) => ({ content: text(todo.content) ?? '', status: text(todo.status) ?? 'pending' }));
  }
  if (metadata.truncated === true) {
    part.truncated = true;
    if (kind !== 'read') part.fullOutputPath = text(metadata.outputPath) ?? savedOutputIn(output);
  }
  if (attachments?.length) part.attachments = attachments;
  part.title = titleOf(part, directory).slice(0, TITLE_LENGTH);
  return part;
}

function savedOutputIn(output: string): string | undefined {
  return SAVED_OUTPUT.exec(output.slice(-1000))?.[0] ?? SAVED_OUTPUT.exec(output.slice(0, 1000))?.[0];
}

function titleOf({ edits, path, todos, input }: ToolPart, directory: string): string {
  const paths = edits?.map((edit) => edit.path) ?? (path ? [path] : []);
  if (paths.length > 0)
    return distinct(paths)
      .map((file) => shortenPath(file, directory))
      .join(', ');
  if (todos) return `${todos.filter((todo) => todo.status === 'completed').length} of ${todos.length} done`;
  return TITLE_KEYS.map((key) => text(input[key])).find(Boolean) ?? leaves(input)[0] ?? '';
}
