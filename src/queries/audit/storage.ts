import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { cannotRead, describeError, isAbsent } from '../../opencode/errors';
import { filesUnder, logOf } from '../../opencode/files-on-disk';
import { isDatabaseFile, isExportFile } from '../../opencode/locations';
import type { Session } from '../../opencode/model';
import { freeBytesIn, sessionSizer, SIDE_FOLDERS } from '../../opencode/session-sizes';
import { readSetup } from '../../opencode/setup/setup';
import { type StorageReport, storageSchema } from '../../shared/audit-report';
import { distinct, sumOf } from '../../shared/collections';
import type { Context } from '../context';
import { defineQuery } from '../query';
import { limited, limitField } from '../scope';
import { withoutSecrets } from './masking';

const BATCH_SESSIONS = 100;

type Item = StorageReport['items'][number];

/** Adds to `sizes`, and returns the source's total. */
async function measureSessions(context: Context, source: string, sizes: Map<Session, number>): Promise<number> {
  const sessions = context.listing.sessions.filter(({ copies }) => copies.some((copy) => copy.source === source));
  const measure = sessionSizer(source);
  let total = 0;
  for (let done = 0; done < sessions.length; done += BATCH_SESSIONS) {
    context.signal?.throwIfAborted();
    context.report({ activity: 'scanning', done, total: sessions.length });
    const batch = sessions.slice(done, done + BATCH_SESSIONS);
    const measured = await measure(batch.map(({ id }) => id));
    batch.forEach((session, index) => sizes.set(session, (sizes.get(session) ?? 0) + (measured[index] ?? 0)));
    total += sumOf(measured, (bytes) => bytes);
  }
  return total;
}

async function databaseItems(path: string, history: number): Promise<Item[]> {
  const log = logOf(path);
  const { size } = statSync(path);
  const free = await freeBytesIn(path);
  // The newest history can be in the log alone, and the shares of a file must add up to its size.
  const inFile = Math.min(history, size);
  const unused = Math.min(free, size - inFile);
  return [
    { name: 'History', path, bytes: inFile },
    { name: 'Free pages', path, bytes: unused },
    { name: 'Event log, indexes and the rest', path, bytes: size - inFile - unused },
    { name: 'Write-ahead log', path: log, bytes: existsSync(log) ? statSync(log).size : 0 },
  ];
}

async function folderItem(context: Context, name: string, path: string): Promise<Item> {
  // OpenCode prunes these folders as it runs.
  const warn = (where: string, error: unknown): undefined =>
    void (isAbsent(error) || context.warn(cannotRead(where, describeError(error))));
  let bytes = 0;
  for await (const file of filesUnder(path, warn)) {
    context.signal?.throwIfAborted();
    try {
      bytes += statSync(file).size;
    } catch (error) {
      warn(file, error);
    }
  }
  return { name, path, bytes };
}

export const storage = defineQuery({
  description:
    'What fills the disk: history, the rest of each database, the folders beside it, and the largest sessions',
  examples: ['--limit 50'],
  input: z.object({ limit: limitField(20) }),
  output: storageSchema,

  async run({ limit }, context) {
    const { listing, services } = context;
    const { sources } = listing.located;
    const sizes = new Map<Session, number>();
    const items: Item[] = [];
    for (const source of sources) {
      try {
        const history = await measureSessions(context, source, sizes);
        if (isDatabaseFile(source)) items.push(...(await databaseItems(source, history)));
        if (isExportFile(source)) items.push({ name: 'History', path: source, bytes: history });
      } catch (error) {
        context.signal?.throwIfAborted();
        context.warn(cannotRead(source, describeError(error)));
      }
    }
    for (const dataFolder of distinct(sources.filter((source) => !isExportFile(source)).map(dirname))) {
      for (const [folder, name] of SIDE_FOLDERS) {
        if (existsSync(join(dataFolder, folder))) items.push(await folderItem(context, name, join(dataFolder, folder)));
      }
    }

    const largest = limited(
      [...sizes].sort(([, a], [, b]) => b - a),
      limit,
    ).map(([session, bytes]) => {
      const { id, title, updatedAt } = session;
      return { id, title, project: listing.projectName(session), updatedAt, bytes };
    });
    const { secrets } = await readSetup(services.history.places, listing);
    return {
      totalBytes: sumOf(items, ({ bytes }) => bytes),
      items,
      sessions: await withoutSecrets(largest, secrets),
      sessionCount: sizes.size,
    };
  },
});
