import { resolve } from 'node:path';
import { openCodeFolder } from '../locations';
import type { Layout } from '../model';

export type Generation = Exclude<Layout, 'json'>;

export interface Target {
  id: string;
  directory: string;
  /** Newest layout first; only those in the user's own OpenCode data, so may be empty. */
  copies: { source: string; layout: Layout }[];
}

export interface DatabaseCopy {
  source: string;
  layout: Generation;
}

/** Ids go into URL paths and arguments, which on Windows pass through cmd.exe. */
const SESSION_ID = /^ses[\w-]+$/;

/** The copies that OpenCode can act on, newest first. Throws the reason when there is none. */
export function databaseCopies({ id, copies }: Target): [DatabaseCopy, ...DatabaseCopy[]] {
  if (!copies[0]) {
    throw new Error(
      'This session is not in your own OpenCode data, so OpenCode cannot act on it. ' +
        'It comes from the demo, an export file or another folder.',
    );
  }
  const [newest, ...older] = copies.filter((copy): copy is DatabaseCopy => copy.layout !== 'json');
  if (!newest) {
    throw new Error(
      `This session is only in the JSON files of OpenCode 1.1 or older (${copies[0].source}), ` +
        'which current releases do not read.',
    );
  }
  if (!SESSION_ID.test(id)) throw new Error("This session's id is not one that OpenCode would have made.");
  return [newest, ...older];
}

/** Whether OpenCode opens this file when it is not told which. */
export function isDefaultDatabase(source: string): boolean {
  return source === resolve(openCodeFolder('data'), process.env.OPENCODE_DB || 'opencode.db');
}
