// What the audit and the storage report hold. Pages take only the types.
import * as z from 'zod';
import { EVENT_KINDS } from './timeline';

const time = z.number().describe('Epoch milliseconds');
const place = { sessionId: z.string(), messageId: z.string().optional(), part: z.number().optional() };
const use = { name: z.string(), sessions: z.number(), firstAt: time, lastAt: time };

const configEntrySchema = z.object({
  name: z.string(),
  target: z.string().describe('Its package, address or command'),
  enabled: z.boolean(),
  settings: z.array(z.string()).describe('As `name=value`, with the value masked'),
  file: z.string(),
});

const credentialSchema = z.object({ provider: z.string(), kind: z.string(), file: z.string() });

const workspaceSchema = z.object({
  id: z.string(),
  kind: z.string(),
  name: z.string(),
  branch: z.string(),
  directory: z.string(),
  usedAt: z.number().optional(),
});

const fileSchema = z.object({
  path: z.string(),
  bytes: z.number(),
  modifiedAt: time,
  sha256: z.string(),
  changed: z.boolean().describe('It changed during the audit, so the hash may match no state that it was ever in'),
});

const eventSchema = z.object({
  time,
  kind: z.enum(EVENT_KINDS),
  speaker: z.enum(['user', 'assistant', 'system']).describe("The message's role"),
  text: z.string(),
  outsideProject: z.boolean().optional(),
  failed: z.boolean().optional(),
  undone: z.boolean().optional(),
  ...place,
});

const findingSchema = z.object({ kind: z.string(), masked: z.string(), time, occurrences: z.number(), ...place });

export const reportSchema = z.object({
  createdAt: time,
  sources: z.array(z.string()),
  files: z.array(fileSchema),
  providers: z.array(configEntrySchema),
  plugins: z.array(configEntrySchema),
  mcpServers: z.array(configEntrySchema),
  credentials: z.array(credentialSchema),
  projects: z.array(z.object({ ...use, directory: z.string() })).describe('One for each checkout or folder'),
  workspaces: z.array(workspaceSchema),
  versions: z.array(z.object(use)),
  models: z.array(z.object({ ...use, requests: z.number() })),
  shares: z.array(z.object({ sessionId: z.string(), url: z.string() })),
  secrets: z.array(findingSchema).describe('One for each secret in each session, at its first place'),
  timeline: z.array(eventSchema).describe('Oldest first'),
  titles: z.record(z.string(), z.string()).describe('By session id'),
});

export const storageSchema = z.object({
  totalBytes: z.number(),
  items: z.array(z.object({ name: z.string(), path: z.string(), bytes: z.number() })),
  sessions: z.array(
    z.object({ id: z.string(), title: z.string(), project: z.string(), updatedAt: z.number(), bytes: z.number() }),
  ),
  sessionCount: z.number().describe('Before the limit'),
});

export type StorageReport = z.infer<typeof storageSchema>;
export type ConfigEntry = z.infer<typeof configEntrySchema>;
export type Credential = z.infer<typeof credentialSchema>;
export type Workspace = z.infer<typeof workspaceSchema>;
export type AuditReport = z.infer<typeof reportSchema>;
export type ExaminedFile = z.infer<typeof fileSchema>;
export type TimelineEvent = z.infer<typeof eventSchema>;
export type Finding = z.infer<typeof findingSchema>;
