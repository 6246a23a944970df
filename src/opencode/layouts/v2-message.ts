// Messages as the 2.x tables, 1.x's preview API and 2.x exports hold them.
import { resolvePath } from '../../shared/paths';
import { type Fields, fields, isFields, leaves, list, number, text, texts } from '../json-values';
import type { FilePart, Message, Part, StoredSession } from '../model';
import { interpretCall } from '../tools/tool-call';
import { attachment } from './attachments';
import { readUsage, skippedRow, unknownPart } from './rows';

export function v2RoleOf(type: string): Message['role'] {
  return type === 'user' || type === 'assistant' ? type : 'system';
}

/** Only these types record a model request. */
export function isV2Request(type: string): boolean {
  return type === 'assistant' || type === 'compaction';
}

/** `head` with what the row says about its request, but no content. */
export function withV2Details(head: Message, type: string, data: Fields | string, session: StoredSession): Message {
  if (typeof data === 'string') return { ...head, parts: [skippedRow(head.id, session, data)] };
  const message: Message = { ...head, parts: [], completedAt: number(fields(data.time).completed) };
  if (data.error || data.outcome === 'interrupted') {
    const error = fields(data.error);
    const aborted = error.type === 'aborted' || data.outcome === 'interrupted';
    message.error = { message: text(error.message) ?? text(error.type) ?? 'Interrupted', aborted };
  }
  if (!isV2Request(type)) return message;

  const model = fields(data.model);
  message.agent = type === 'compaction' ? type : text(data.agent);
  message.provider = text(model.providerID);
  message.model = text(model.id);
  message.finish = text(data.finish);
  if (type === 'compaction') message.isCompaction = true;
  const usage = readUsage(data);
  if (usage === 'malformed') message.parts.push(skippedRow(head.id, session, usage));
  else message.usage ??= usage;
  return message;
}

/** The whole message. `partRows` are content items stored apart from it, which come before the inline ones. */
export function withV2Content(
  head: Message,
  type: string,
  data: Fields | string,
  partRows: (Fields | string)[],
  session: StoredSession,
): Message {
  const message = withV2Details(head, type, data, session);
  const inline =
    typeof data === 'string' ? [] : list(data.content).map((item) => (isFields(item) ? item : 'malformed'));
  for (const item of type === 'assistant' ? [...partRows, ...inline] : []) {
    const part = typeof item === 'string' ? undefined : readContent(item, message.directory);
    message.parts.push(part ?? skippedRow(head.id, session, typeof item === 'string' ? item : 'malformed'));
  }
  if (typeof data === 'string') return message;

  message.parts.push(...partsOfType(type, data, message.directory));
  const { start, end, files } = fields(data.snapshot);
  if (start) message.snapshot = { start: text(start), end: text(end) };
  const changed = texts(files);
  if (changed.length > 0)
    message.changedFiles = changed.map((file) => resolvePath(message.root ?? message.directory, file));
  return message;
}

function partsOfType(type: string, data: Fields, directory: string): Part[] {
  switch (type) {
    case 'assistant':
    case 'idle':
      return [];
    case 'user':
      return [{ type: 'text', text: text(data.text) ?? '' }, ...list(data.files).map((file) => readFile(fields(file)))];
    case 'synthetic':
    case 'system':
    case 'skill':
      return [{ type: 'text', text: text(data.text) ?? '', injected: true }];
    case 'compaction':
      return [{ type: 'compaction', automatic: data.reason !== 'manual', text: text(data.summary) ?? '' }];
    case 'shell': {
      const time = fields(data.time);
      const call = {
        tool: 'shell',
        status: data.status === 'running' ? 'running' : 'completed',
        input: { command: data.command },
        output: text(fields(data.output).output) ?? text(data.output) ?? '',
        metadata: {
          exit: number(data.exit),
          signal: data.signal,
          timeout: data.status === 'timeout',
          killed: data.status === 'killed',
        },
        startedAt: number(time.created),
        endedAt: number(time.completed),
      };
      return [interpretCall(call, directory)];
    }
    case 'agent-switched':
      return [{ type: 'notice', text: `Switched to the ${text(data.agent) ?? 'unknown'} agent` }];
    case 'model-switched':
      return [{ type: 'notice', text: `Switched to ${text(fields(data.model).id) ?? 'another model'}` }];
    case 'location-switched':
      return [{ type: 'notice', text: `Moved to ${text(fields(data.location).directory) ?? 'another folder'}` }];
    default:
      return [unknownPart(type, data)];
  }
}

function readFile(file: Fields): FilePart {
  const mime = text(file.mime);
  const inline = text(file.data) && `data:${mime ?? ''};base64,${text(file.data)}`;
  return attachment(text(file.name), mime, [inline, text(file.uri), text(fields(file.source).uri)]);
}

function readContent(item: Fields, directory: string): Part | undefined {
  if (item.type === 'text' || item.type === 'reasoning') {
    return typeof item.text === 'string' ? { type: item.type, text: item.text } : undefined;
  }
  if (item.type !== 'tool') return typeof item.type === 'string' ? unknownPart(item.type, item) : undefined;

  const state = fields(item.state);
  const time = fields(item.time);
  const content = list(state.content).map(fields);
  const output = content.flatMap((piece) => text(piece.text) ?? []).join('\n');
  return interpretCall(
    {
      tool: text(item.name) ?? 'unknown',
      status: state.status,
      input: state.input,
      // The preview API has `structured` in place of metadata, and sometimes of output.
      output: output || (text(fields(state.structured).content) ?? leaves(state.structured).join('\n')),
      metadata: fields(state.metadata ?? state.structured),
      error: text(fields(state.error).message),
      startedAt: number(time.ran) ?? number(time.created),
      endedAt: number(time.completed),
      attachments: content.filter((piece) => piece.type === 'file').map(readFile),
    },
    directory,
  );
}
