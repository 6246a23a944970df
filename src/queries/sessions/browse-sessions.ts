import { randomUUID } from 'node:crypto';
import { access } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import * as z from 'zod';
import type { Listing } from '../../opencode/listing';
import { isExportFile, isLegacyStorage, locate } from '../../opencode/locations';
import type { Session } from '../../opencode/model';
import { distinct } from '../../shared/collections';
import { plural } from '../../shared/format';
import type { Services } from '../context';
import { defineQuery } from '../query';
import { inFolders } from '../scope';
import { sessionRow, sessionRowSchema } from './session-row';

const reasonSchema = z.object({ label: z.string(), explanation: z.string() });
const placeSchema = z.object({ path: z.string(), outcome: z.string(), status: z.enum(['read', 'absent', 'failed']) });
const browsedSchema = sessionRowSchema.extend({
  reasons: z.array(reasonSchema).describe('Why OpenCode itself may not list it'),
});

export type Place = z.infer<typeof placeSchema>;
export type BrowsedSession = z.infer<typeof browsedSchema>;

/** A folder on a drive that has gone away can take long to answer, and the list must not wait for that. */
const FOLDER_CHECK_MS = 100;

async function missingFolders(sessions: Session[]): Promise<Set<string>> {
  const missing = new Set<string>();
  const checks = distinct(sessions.map(({ directory }) => directory))
    .filter((folder) => !folder.startsWith('//')) // history must not make this machine contact a host
    .map((folder) => access(folder).catch(() => missing.add(folder)));
  await Promise.race([Promise.all(checks), new Promise((resolve) => setTimeout(resolve, FOLDER_CHECK_MS).unref())]);
  return missing;
}

/** For each source, the newest layout in its data folder, which is what the OpenCode that uses the folder reads. */
function newestLayoutsIn({ reports }: Listing): Map<string, string> {
  const newestIn = (folder: string): string | undefined =>
    ['2.x', '1.x', 'json'].find((layout) =>
      reports.some(
        ({ path, contents }) => dirname(path) === folder && contents?.sessions.some((own) => own.layout === layout),
      ),
    );
  return new Map(reports.map(({ path }) => [path, newestIn(dirname(path)) ?? '']));
}

function reasonsFor(
  session: Session,
  newestLayouts: Map<string, string>,
  missing: Set<string>,
): BrowsedSession['reasons'] {
  const { layout, source } = session.copies[0] ?? session;
  const reasons: BrowsedSession['reasons'] = [];
  const add = (label: string, explanation: string): unknown => reasons.push({ label, explanation });
  if (session.archivedAt) add('archived', 'Archived in OpenCode.');
  if (session.probablyDeleted)
    add('probably deleted', 'Only the copy from before an upgrade is left, so it was probably deleted since.');
  else if (layout !== newestLayouts.get(source)) {
    add(
      layout === 'json' ? 'legacy files' : '1.x only',
      'Stored only in an older layout, which newer OpenCode releases do not list.',
    );
  }
  const isChannel =
    !isLegacyStorage(source) &&
    !isExportFile(source) &&
    session.copies.every((copy) => basename(copy.source) !== 'opencode.db');
  if (isChannel) add(basename(source), `Stored in ${source}, which only that channel of OpenCode reads.`);
  if (missing.has(session.directory)) add('folder missing', `Its folder, ${session.directory}, no longer exists here.`);
  return reasons;
}

function placesOf({ reports, located }: Listing): Place[] {
  return [
    ...reports.map(({ path, contents, failure = '' }): Place => {
      if (!contents) return { path, outcome: failure, status: 'failed' };
      return { path, outcome: plural(new Set(contents.sessions.map(({ id }) => id)).size, 'session'), status: 'read' };
    }),
    ...located.empty.map(({ path, reason, isProblem }): Place => ({
      path,
      outcome: reason,
      status: isProblem ? 'failed' : 'absent',
    })),
  ];
}

const lastAnswered = new WeakMap<Services, { revision: string; setting: string; sessions: Session[] }>();

/** Leaves out what moves with every write. Ages are shown to the minute. */
function appearanceOf(session: Session): string {
  const copies = session.copies.map(({ layout, source }) => layout + source);
  const updatedAt = Math.floor(session.updatedAt / 60_000);
  return JSON.stringify({ ...session, copies, updatedAt, sequence: 0, totalCost: 0 });
}

function lookAlike(sessions: Session[], others: Session[]): boolean {
  const isSame = (own: Session, other: Session): boolean => own === other || appearanceOf(own) === appearanceOf(other);
  return sessions.length === others.length && sessions.every((own, index) => isSame(own, others[index] as Session));
}

export const browseSessions = defineQuery({
  description: 'Every session of some folders, and where history was looked for. Never waits for the cache',
  needsNoHistory: true,
  input: z.object({ folders: z.array(z.string()).optional(), knownRevision: z.string().optional() }),
  output: z.object({
    revision: z.string().describe('Differs whenever the list would look different'),
    sessions: z.array(browsedSchema).optional().describe('Absent while the known revision holds'),
    total: z.number(),
    places: z.array(placeSchema),
  }),

  async run({ folders, knownRevision }, context) {
    const { listing } = context;
    const isWanted = folders && (await inFolders(context, folders));
    const sessions = isWanted
      ? listing.sessions.filter((session) => isWanted(session) || isWanted(listing.topOf(session)))
      : listing.sessions;
    // A history that was brought here from elsewhere is expected to name folders that are not.
    const own = locate({ folders: [], discover: true }).sources;
    const missing = await missingFolders(sessions.filter(({ source }) => own.includes(source)));
    const newestLayouts = newestLayoutsIn(listing);
    const overview = { total: listing.sessions.length, places: placesOf(listing) };
    const setting = JSON.stringify([overview, [...missing].sort(), [...newestLayouts], [...listing.projects]]);
    const last = lastAnswered.get(context.services);
    if (last && last.revision === knownRevision && last.setting === setting && lookAlike(sessions, last.sessions))
      return { ...overview, revision: last.revision };

    const revision = randomUUID();
    lastAnswered.set(context.services, { revision, setting, sessions });
    return {
      ...overview,
      revision,
      sessions: sessions.map((session) =>
        Object.assign(sessionRow(session, listing), { reasons: reasonsFor(session, newestLayouts, missing) }),
      ),
    };
  },
});
