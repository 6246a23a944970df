// The views of the `opencode` schema: their columns, and how the model fills them.
import { requestOf } from '../../cache/indexes/usage';
import { latestTodos, spokenText } from '../../opencode/content';
import type { Listing } from '../../opencode/listing';
import type { Message, Part, Project, Session, Todo } from '../../opencode/model';
import { touchesOf } from '../../opencode/touches';

type Columns<Row> = Record<string, (row: Row) => unknown>;

export const SESSION_COLUMNS: Columns<[Session, Listing]> = {
  id: ([{ id }]) => id,
  title: ([{ title }]) => title,
  parent_id: ([{ parentId }]) => parentId,
  project_id: ([{ projectId }]) => projectId,
  project: ([session, listing]) => listing.projectName(session),
  directory: ([{ directory }]) => directory,
  version: ([{ version }]) => version,
  time_created: ([{ createdAt }]) => createdAt,
  time_updated: ([{ updatedAt }]) => updatedAt,
  time_archived: ([{ archivedAt }]) => archivedAt,
  share_url: ([{ shareUrl }]) => shareUrl,
  layout: ([{ layout }]) => layout,
  probably_deleted: ([{ probablyDeleted }]) => probablyDeleted,
};

export const PROJECT_COLUMNS: Columns<Project> = {
  id: ({ id }) => id,
  name: ({ name }) => name || undefined,
  worktree: ({ roots }) => roots[0],
  checkouts: ({ roots }) => roots,
};

/** A view whose rows come from a session's messages. Each also has `session_id`. */
export interface ContentView<Row = never> {
  rowsOf(messages: Message[]): [Message, Row][];
  columns: Record<string, (row: Row, message: Message) => unknown>;
  /** The columns that need what was said, which the cache does not hold. */
  textColumns: string[];
  /** A row that a fork copied is left out while its original exists. */
  countsOnce?: boolean;
}

function contentView<Row>(
  rowsOf: ContentView<Row>['rowsOf'],
  rest: Omit<ContentView<NoInfer<Row>>, 'rowsOf'>,
): ContentView {
  return { rowsOf, ...rest } as unknown as ContentView;
}

function ofEach<Row>(rowsOf: (message: Message) => Row[]): ContentView<Row>['rowsOf'] {
  return (messages) => messages.flatMap((message) => rowsOf(message).map((row): [Message, Row] => [message, row]));
}

function todosOf(messages: Message[]): [Message, Todo & { position: number }][] {
  return latestTodos(messages).map((todo, position) => [messages[0] as Message, { ...todo, position }]);
}

/** Encoded content is large, and cannot be checked for secrets. */
function withoutFileContent(part: Part): Part {
  if (part.type === 'tool' && part.attachments)
    return { ...part, attachments: part.attachments.map((file) => ({ ...file, dataUrl: undefined })) };
  return part.type === 'file' ? { ...part, dataUrl: undefined } : part;
}

const messageId = (_: unknown, { id }: Message): string => id;
const undone = (_: unknown, message: Message): boolean => Boolean(message.undone);
/** 2.x gives parts no id, so every layout's go by their place. */
const partId = ({ id }: Message, index: number): string => `${id}:${String(index).padStart(3, '0')}`;
const startOf = (part: Part, { createdAt }: Message): number => (part.type === 'tool' && part.startedAt) || createdAt;
const endOf = (part: Part, message: Message): number =>
  (part.type === 'tool' && part.endedAt) || (message.completedAt ?? startOf(part, message));

export const CONTENT_VIEWS = {
  messages: contentView(
    ofEach((message) => [message]),
    {
      columns: {
        id: messageId,
        role: ({ role }) => role,
        time_created: ({ createdAt }) => createdAt,
        time_completed: ({ completedAt }) => completedAt,
        agent: ({ agent }) => agent,
        provider: ({ provider }) => provider,
        model: ({ model }) => model,
        text: (message) => spokenText(message),
        error: ({ error }) => error?.message,
        inherited: ({ inherited }) => Boolean(inherited),
        undone,
      },
      textColumns: ['text', 'error'],
    },
  ),
  parts: contentView(
    ofEach(({ parts }) => [...parts.entries()]),
    {
      columns: {
        id: ([index], message) => partId(message, index),
        message_id: messageId,
        time_created: ([, part], message) => startOf(part, message),
        time_updated: ([, part], message) => endOf(part, message),
        role: (_, { role }) => role,
        inherited: (_, { inherited }) => Boolean(inherited),
        data: ([, part]) => withoutFileContent(part),
      },
      textColumns: ['data'],
    },
  ),
  tool_calls: contentView(
    ofEach(({ parts }) => parts.flatMap((call, index) => (call.type === 'tool' ? { call, index } : []))),
    {
      columns: {
        id: ({ index }, message) => partId(message, index),
        message_id: messageId,
        tool: ({ call }) => call.tool,
        kind: ({ call }) => call.kind,
        status: ({ call }) => call.status,
        exit_code: ({ call }) => call.exitCode,
        time_started: ({ call }, message) => startOf(call, message),
        time_ended: ({ call }) => call.endedAt,
        summary: ({ call }) => call.title,
        input: ({ call }) => call.input,
        output: ({ call }) => call.output,
        error: ({ call }) => call.error,
        undone,
      },
      textColumns: ['summary', 'input', 'output', 'error'],
      countsOnce: true,
    },
  ),
  file_touches: contentView(ofEach(touchesOf), {
    columns: {
      message_id: messageId,
      kind: ({ kind }) => kind,
      path: ({ path }) => path,
      relative_path: ({ relativePath }) => relativePath,
      action: ({ action }) => action,
      lines_added: ({ added }) => added,
      lines_removed: ({ removed }) => removed,
      time: ({ time }) => time,
      undone,
    },
    textColumns: [],
    countsOnce: true,
  }),
  requests: contentView(
    ofEach((message) => [requestOf(message) ?? []].flat()),
    {
      columns: {
        message_id: messageId,
        time: ({ time }) => time,
        provider: ({ provider }) => provider,
        model: ({ model }) => model,
        agent: ({ agent }) => agent,
        cost: ({ cost }) => cost,
        tokens_input: ({ input }) => input,
        tokens_output: ({ output }) => output,
        tokens_reasoning: ({ reasoning }) => reasoning,
        tokens_cache_read: ({ cacheRead }) => cacheRead,
        tokens_cache_write: ({ cacheWrite }) => cacheWrite,
        is_compaction: ({ isCompaction }) => isCompaction,
      },
      textColumns: [],
      countsOnce: true,
    },
  ),
  todos: contentView(todosOf, {
    columns: {
      position: ({ position }) => position,
      content: ({ content }) => content,
      status: ({ status }) => status,
    },
    textColumns: ['content'],
  }),
};

export type ContentViewName = keyof typeof CONTENT_VIEWS;
export const CONTENT_VIEW_NAMES = Object.keys(CONTENT_VIEWS) as ContentViewName[];

/** `session_id` follows the other ids. */
function withSessionId(names: string[]): string[] {
  return names.toSpliced(names.filter((name) => /^(message_)?id$/.test(name)).length, 0, 'session_id');
}

/** Every view's columns, in order. */
export const SCHEMA: Record<string, string[]> = {
  sessions: Object.keys(SESSION_COLUMNS),
  ...Object.fromEntries(
    CONTENT_VIEW_NAMES.map((name) => [name, withSessionId(Object.keys(CONTENT_VIEWS[name].columns))]),
  ),
  projects: Object.keys(PROJECT_COLUMNS),
};
