import * as z from 'zod';
import { distinct, groupBy } from '../../shared/collections';
import { defineQuery } from '../query';

const sourceSchema = z.object({
  path: z.string(),
  failure: z.string().optional(),
  layouts: z.array(z.object({ layout: z.string(), sessions: z.number(), versions: z.array(z.string()) })),
});

export const diagnostics = defineQuery({
  description: 'What was found, what was skipped and what the cache holds. No text from history',
  needsNoHistory: true,
  input: z.object({}),
  output: z.object({
    sources: z.array(sourceSchema),
    cache: z.object({ path: z.string(), bytes: z.number() }),
  }),
  async run(_, context) {
    const { reports, located } = context.listing;
    // This index has read every row, so using it gathers the skipped ones as warnings.
    await context.useIndex('activity', () => {});
    const { folder } = context.services.cache;
    const read = reports.map(({ path, failure, contents }) => ({
      path,
      failure,
      layouts: [...groupBy(contents?.sessions ?? [], ({ layout }) => layout)].map(([layout, sessions]) => ({
        layout,
        sessions: sessions.length,
        versions: distinct(sessions.map(({ version }) => version)).sort((a, b) =>
          a.localeCompare(b, 'en', { numeric: true }),
        ),
      })),
    }));
    const empty = located.empty.map(({ path, reason }) => ({ path, failure: reason, layouts: [] }));
    return { sources: [...read, ...empty], cache: { path: folder.path, bytes: folder.bytes } };
  },
});

export const clearCache = defineQuery({
  description: 'Removes the saved indexes of this history',
  needsNoHistory: true,
  input: z.object({}),
  output: z.object({ bytes: z.number() }),
  run(_, { services: { cache } }) {
    const { bytes } = cache.folder;
    cache.clear();
    return { bytes };
  },
});
