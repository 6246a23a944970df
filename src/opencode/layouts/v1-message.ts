// Messages and parts as legacy JSON files, the 1.x tables and 1.x exports hold them.
import { normalizePath, resolvePath } from '../../shared/paths';
import { type Fields, fields, list, number, text, texts } from '../json-values';
import type { FilePart, Message, Part, StoredSession, Usage } from '../model';
import { interpretCall } from '../tools/tool-call';
import { attachment } from './attachments';
import { readUsage, skippedRow, unknownPart } from './rows';

const SEPARATE_REASONING_SINCE = '1.3.16';

/** Early releases count reasoning inside `output`. A recorded total shows which way a row counts. */
function outputIncludesReasoning(usage: Usage, total: number | undefined, version: string): boolean {
  if (usage.reasoning === 0 || usage.output < usage.reasoning) return false;
  const withoutReasoning = usage.input + usage.output + usage.cacheRead + usage.cacheWrite;
  if (total === withoutReasoning) return true;
  if (total === withoutReasoning + usage.reasoning) return false;
  // Snapshot builds are all called 0.0.0, whatever their age.
  return (
    /^(?!0\.0\.0)\d+\.\d+/.test(version) && version.localeCompare(SEPARATE_REASONING_SINCE, 'en', { numeric: true }) < 0
  );
}

/** A message without its parts. `data` is the reason when the row had to be skipped. */
export function readV1Message(id: string, createdAt: number, data: Fields | string, session: StoredSession): Message {
  const message: Message = {
    id,
    role: 'system',
    createdAt,
    parts: [],
    directory: session.directory,
    root: session.root,
  };
  if (typeof data === 'string' || typeof data.role !== 'string') {
    message.parts.push(skippedRow(id, session, typeof data === 'string' ? data : 'malformed'));
  } else if (data.role === 'user') {
    message.role = 'user';
  } else if (data.role === 'assistant') {
    readAssistant(message, data, session);
  } else {
    message.parts.push(unknownPart(data.role, data));
  }
  return message;
}

function readAssistant(message: Message, data: Fields, session: StoredSession): void {
  message.role = 'assistant';
  message.completedAt = number(fields(data.time).completed);
  message.agent = text(data.agent) ?? text(data.mode);
  message.provider = text(data.providerID);
  message.model = text(data.modelID);
  message.finish = text(data.finish);
  if (data.summary === true) message.isCompaction = true;

  const { cwd, root } = fields(data.path);
  if (typeof cwd === 'string' && cwd) message.directory = normalizePath(cwd);
  if (typeof root === 'string' && root.length > 1) message.root = normalizePath(root); // "/" outside git

  const usage = readUsage(data);
  if (usage === 'malformed') {
    message.parts.push(skippedRow(message.id, session, 'malformed'));
  } else if (usage) {
    if (outputIncludesReasoning(usage, number(fields(data.tokens).total), session.version))
      usage.output -= usage.reasoning;
    message.usage = usage;
  }
  if (data.error) {
    const { name, data: details } = fields(data.error);
    const description = text(fields(details).message) ?? text(name) ?? 'Unknown error';
    message.error = { message: description, aborted: name === 'MessageAbortedError' };
  }
}

/** The message with its parts, given in order as their ids and fields. */
export function withV1Parts(
  head: Message,
  rows: [id: string, data: Fields | string][],
  session: StoredSession,
): Message {
  const message = { ...head, parts: [...head.parts] };
  for (const [id, data] of rows) {
    if (typeof data === 'string') {
      message.parts.push(skippedRow(id, session, data));
    } else if (data.type === 'patch') {
      const files = texts(data.files).map((file) => resolvePath(message.root ?? message.directory, file));
      message.changedFiles = [...(message.changedFiles ?? []), ...files];
    } else if (data.type === 'step-start') {
      message.snapshot ??= { start: text(data.snapshot) };
    } else if (data.type === 'step-finish') {
      message.snapshot = { ...message.snapshot, end: text(data.snapshot) };
    } else if (data.type !== 'snapshot') {
      message.parts.push(readPart(data, message.directory) ?? skippedRow(id, session, 'malformed'));
    }
  }
  return message;
}

function readFile(data: Fields): FilePart {
  return attachment(text(data.filename), text(data.mime), [text(data.url)]);
}

function readPart(data: Fields, directory: string): Part | undefined {
  const content = text(data.text);
  switch (data.type) {
    case 'text':
      return content === undefined
        ? undefined
        : { type: 'text', text: content, injected: data.synthetic === true || undefined };
    case 'reasoning':
      return content === undefined ? undefined : { type: 'reasoning', text: content };
    case 'tool': {
      const state = fields(data.state);
      const time = fields(state.time);
      const metadata = fields(state.metadata);
      return interpretCall(
        {
          tool: text(data.tool) ?? 'unknown',
          status: state.status,
          input: state.input,
          output: text(state.output) ?? text(metadata.output) ?? '', // a running command's is in the metadata
          metadata,
          error: text(state.error),
          startedAt: number(time.start),
          endedAt: number(time.end),
          attachments: list(state.attachments).map((file) => readFile(fields(file))),
        },
        directory,
      );
    }
    case 'file':
      return readFile(data);
    case 'compaction':
      return { type: 'compaction', automatic: data.auto === true, text: '' }; // the summary is the next message
    case 'agent':
      return { type: 'notice', text: `Mentioned the ${text(data.name) ?? 'unknown'} agent` };
    case 'subtask':
      return { type: 'notice', text: `Subtask for ${text(data.agent) ?? 'an agent'}: ${text(data.prompt) ?? ''}` };
    case 'retry':
      return { type: 'notice', text: `Retried after: ${text(fields(fields(data.error).data).message) ?? 'an error'}` };
    default:
      return typeof data.type === 'string' ? unknownPart(data.type, data) : undefined;
  }
}
