// The one model that every layout is read into. Schemas, so that answers can describe themselves.
import * as z from 'zod';

const time = z.number().describe('Epoch milliseconds');

export const layoutSchema = z.enum(['json', '1.x', '2.x']);

export const usageSchema = z.object({
  cost: z.number().describe('Recorded USD'),
  input: z.number().describe('Without cached tokens'),
  output: z.number().describe('Without reasoning'),
  reasoning: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
});

export const todoSchema = z.object({ content: z.string(), status: z.string() });

export const editSchema = z.object({
  path: z.string(),
  action: z.enum(['add', 'update', 'move', 'delete', 'write']).describe('`write` replaces the whole file'),
  movedFrom: z.string().optional(),
  patch: z.string().optional().describe('A unified diff; in 1.x it may have lost shared indentation'),
  added: z.number(),
  removed: z.number(),
  before: z.string().optional().describe('The whole file, where OpenCode kept it'),
  after: z.string().optional(),
});

const filePart = z.object({
  type: z.literal('file'),
  name: z.string(),
  mime: z.string(),
  path: z.string().optional(),
  dataUrl: z.string().optional(),
  storedApart: z.boolean().optional().describe('OpenCode keeps the content outside the message'),
});

const toolPart = z.object({
  type: z.literal('tool'),
  tool: z.string(),
  kind: z.enum(['read', 'edit', 'command', 'search', 'subagent', 'todo', 'web', 'other']),
  title: z.string().describe('What the call was about: its command, path or pattern'),
  status: z
    .enum(['running', 'completed', 'failed'])
    .describe('A non-zero exit, a timeout or a kill is `failed`; a background launch stays `running`'),
  input: z.record(z.string(), z.unknown()),
  output: z.string(),
  error: z.string().optional(),
  exitCode: z.number().optional(),
  startedAt: time.optional(),
  endedAt: time.optional(),
  path: z.string().optional().describe('The file that the call named'),
  edits: z.array(editSchema).optional().describe('Only those that were made'),
  subagentId: z.string().optional(),
  todos: z.array(todoSchema).optional(),
  truncated: z.boolean().optional(),
  fullOutputPath: z.string().optional().describe('Where OpenCode saved output that it cut short'),
  attachments: z.array(filePart).optional(),
});

const partSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('text'),
    text: z.string(),
    injected: z.boolean().optional().describe('Added by OpenCode, not typed'),
  }),
  z.object({ type: z.literal('reasoning'), text: z.string() }),
  toolPart,
  filePart,
  z.object({ type: z.literal('compaction'), automatic: z.boolean(), text: z.string() }),
  z.object({ type: z.literal('notice'), text: z.string() }),
  z.object({ type: z.literal('unknown'), name: z.string(), json: z.string() }),
  z.object({ type: z.literal('skipped'), id: z.string(), source: z.string(), reason: z.string() }),
]);

export const messageSchema = z.object({
  id: z.string(),
  role: z.enum(['user', 'assistant', 'system']),
  createdAt: time,
  completedAt: time.optional(),
  parts: z.array(partSchema),
  agent: z.string().optional(),
  provider: z.string().optional(),
  model: z.string().optional(),
  usage: usageSchema.optional(),
  finish: z.string().optional().describe('Why the model stopped; `tool-calls` when the turn goes on'),
  endsTurn: z.boolean().optional().describe('OpenCode went idle after it, whatever `finish` says'),
  error: z.object({ message: z.string(), aborted: z.boolean() }).optional(),
  isCompaction: z.boolean().optional(),
  directory: z.string().describe('What relative paths start from'),
  root: z.string().optional().describe('The git checkout'),
  changedFiles: z.array(z.string()).optional().describe('Files that changed during the step, whoever changed them'),
  snapshot: z
    .object({ start: z.string().optional(), end: z.string().optional() })
    .optional()
    .describe('Git trees around the step'),
  inherited: z.boolean().optional().describe('Copied from the session that this one was forked from'),
  undone: z.boolean().optional(),
  onlyIn: layoutSchema.optional().describe('Set when the newest copy of the session lacks this message'),
});

export type Layout = z.infer<typeof layoutSchema>;
export type Usage = z.infer<typeof usageSchema>;
export type Todo = z.infer<typeof todoSchema>;
export type Edit = z.infer<typeof editSchema>;
export type FilePart = z.infer<typeof filePart>;
export type ToolPart = z.infer<typeof toolPart>;
export type Part = z.infer<typeof partSchema>;
export type SkippedRow = Extract<Part, { type: 'skipped' }>;
export type Message = z.infer<typeof messageSchema>;

export interface Project {
  id: string;
  name: string;
  /** Its git checkouts; none outside git. */
  roots: string[];
}

/** A session as one layout of one file or folder holds it. */
export interface StoredSession {
  id: string;
  source: string;
  layout: Layout;
  title: string;
  parentId: string | null;
  projectId: string;
  directory: string;
  root: string | undefined;
  version: string;
  createdAt: number;
  updatedAt: number;
  archivedAt?: number;
  shareUrl?: string;
  forkedFrom?: string;
  /** This message and those after it are undone, though still stored. */
  revertedFrom?: string;
  /** 2.x's own running total, which includes requests that left no message. */
  totalCost?: number;
  /** Moves with every write, where OpenCode keeps one. */
  sequence?: number;
  /** When this layout finished copying sessions from the one before it. */
  importedAt?: number;
}

/** The newest row of a session, and every place that holds it. */
export interface Session extends StoredSession {
  /** Newest layout first. */
  copies: StoredSession[];
  probablyDeleted: boolean;
}
