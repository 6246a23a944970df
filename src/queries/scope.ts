// The filters that many queries share: which projects, and when.
import * as z from 'zod';
import type { Session } from '../opencode/model';
import { identify } from '../opencode/project-identity';
import { distinct } from '../shared/collections';
import { startOfDay } from '../shared/format';
import { pathWithin } from '../shared/paths';
import type { Context } from './context';
import { parseDate } from './dates';
import { InputError } from './query';

export type SessionTest = (session: Session) => boolean;

export const sessionIdField = z.string().describe('The id of a session');
export const projectField = z.string().optional().describe('Only this project: its folder, name or id');

export function limitField(fallback: number): z.ZodDefault<z.ZodNumber> {
  return z.number().int().min(0).default(fallback).describe('At most this many; 0 for no limit');
}

export function limited<Item>(items: Item[], limit: number): Item[] {
  return limit > 0 ? items.slice(0, limit) : items;
}

export const periodFields = {
  after: z.string().optional().describe('From this local date or time on: 2026-12-31, "Dec 31", yesterday, 7d'),
  before: z.string().optional().describe('Up to, but not including, this local date or time'),
  days: z.number().int().min(1).max(100_000).optional().describe('Only the last N days, today included'),
};

/** `to` is exclusive. */
export interface Period {
  from: number;
  to: number;
}

export async function periodOf({
  after,
  before,
  days,
}: {
  after?: string;
  before?: string;
  days?: number;
}): Promise<Period> {
  const from = Math.max(after ? await parseDate(after) : 0, days ? startOfDay(Date.now(), 1 - days) : 0);
  const to = before ? await parseDate(before) : Infinity;
  if (to <= from) throw new InputError('The period is empty: "before" must be later than "after".');
  return { from, to };
}

export function isWithin({ from, to }: Period, time: number): boolean {
  return time >= from && time < to;
}

/** Sessions that ran inside these folders, or in any checkout of the same projects. */
export async function inFolders({ listing, services }: Context, folders: string[]): Promise<SessionTest> {
  const identities = await Promise.all(folders.map((folder) => identify(listing, folder, services.cwd)));
  const paths = identities.flatMap((identity) => identity.paths);
  const projectIds = new Set(identities.flatMap(({ checkout }) => [...(checkout?.projectIds ?? [])]));
  return ({ projectId, directory }) =>
    projectIds.has(projectId) || paths.some((path) => pathWithin(path, directory) !== undefined);
}

/** A session and its subagents; with no id, every session. */
export function inFamily(context: Context, sessionId: string | undefined): SessionTest {
  if (sessionId === undefined) return () => true;
  const top = context.session(sessionId);
  const family = new Set([top, ...context.listing.descendants(top)]);
  return (session) => family.has(session);
}

export async function inProject(context: Context, project: string | undefined): Promise<SessionTest> {
  const wanted = project?.trim().toLowerCase();
  if (!project || !wanted || wanted === 'all') return () => true;
  const { listing } = context;
  const nameOf = (session: Session): string => listing.projectName(session).toLowerCase();
  const byName: SessionTest = (session) => nameOf(session) === wanted || session.projectId === wanted;
  const isPath = /[\\/]|^[.~]/.test(wanted);

  if (listing.sessions.some(byName)) return byName;
  const byFolder = await inFolders(context, [project.trim()]);
  if (isPath) {
    if (!listing.sessions.some(byFolder)) context.warn(`No session ran in ${project} or in another checkout of it.`);
    return byFolder;
  }
  const byPart: SessionTest = (session) => nameOf(session).includes(wanted);
  if (listing.sessions.some(byPart)) return byPart;
  const names = distinct(listing.sessions.map((session) => listing.projectName(session)));
  throw new InputError(
    `No project is called "${project}". There are: ${names.slice(0, 12).join(', ')}${names.length > 12 ? ', …' : '.'}`,
  );
}
