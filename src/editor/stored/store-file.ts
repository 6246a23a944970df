// What people store: pins, tags, notes and saved searches. Every later release must open this format whole.
import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { cannotRead, describeError } from '../../opencode/errors';
import { isFields } from '../../opencode/json-values';

const VERSION = 1;
const LOCK_OPTIONS = {
  realpath: false,
  stale: 5000,
  retries: { retries: 200, minTimeout: 10, maxTimeout: 50, randomize: true },
};

export interface Annotation {
  pinned?: boolean;
  tags?: string[];
  note?: string;
}

export interface SavedSearch {
  query: string;
  mode: 'words' | 'exact' | 'regex';
}

export interface Stored {
  version: number;
  /** By session id. */
  sessions: Record<string, Annotation>;
  searches: SavedSearch[];
}

export function nothingStored(): Stored {
  return { version: VERSION, sessions: {}, searches: [] };
}

function isAnnotation(value: unknown): boolean {
  if (!isFields(value)) return false;
  const { tags = [], note = '' } = value;
  return typeof note === 'string' && Array.isArray(tags) && tags.every((tag) => typeof tag === 'string');
}

function decode(bytes: Uint8Array): Stored {
  const stored: unknown = JSON.parse(new TextDecoder().decode(bytes));
  const { version, sessions, searches } = isFields(stored) ? stored : ({} as Record<string, unknown>);
  if (typeof version === 'number' && version > VERSION) throw new Error('a newer Session Lens wrote it');
  const isValid =
    version === VERSION &&
    isFields(sessions) &&
    Object.values(sessions).every(isAnnotation) &&
    Array.isArray(searches) &&
    searches.every((search) => isFields(search) && typeof search.query === 'string');
  if (!isValid) throw new Error('it is not in the expected format');
  return stored as Stored;
}

/** Throws for a file that it cannot understand, which is therefore never overwritten. */
export async function readStore(path: string): Promise<Stored> {
  try {
    return decode(await readFile(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return nothingStored();
    const consequence = 'Pins, tags, notes and saved searches are left as they are.';
    throw new Error(`${cannotRead(path, describeError(error))} ${consequence}`, { cause: error });
  }
}

/** Changes what is on disk now, under a lock, so that no window loses another's change. */
export async function changeStore(path: string, change: (stored: Stored) => void): Promise<Stored> {
  await mkdir(dirname(path), { recursive: true });
  const { lock } = (await import('proper-lockfile')).default; // slow to load, and seldom needed
  const release = await lock(path, LOCK_OPTIONS);
  try {
    const stored = await readStore(path);
    change(stored);
    await writeFileAtomic(path, `${JSON.stringify(stored, null, 2)}\n`, { mode: 0o600 });
    return stored;
  } finally {
    await release();
  }
}

export function isSameSearch(a: SavedSearch, b: SavedSearch): boolean {
  return a.query === b.query && a.mode === b.mode;
}
