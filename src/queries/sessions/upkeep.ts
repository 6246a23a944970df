import { setTimeout } from 'node:timers/promises';
import * as z from 'zod';
import { INDEX_NAMES } from '../../cache/build-shard';
import { defineQuery } from '../query';

/** File events miss writes to an open file on macOS, and all writes on shares. A poll is a few system calls. */
const POLL_MS = 400;
/** The wait starts anew after each change, so this paces the work that a busy agent causes. */
const FIRST_POLL_MS = 800;

export const waitForChange = defineQuery({
  description: 'Returns once the history differs from a cursor; at once without one',
  needsNoHistory: true,
  input: z.object({ cursor: z.string().optional() }),
  output: z.object({ cursor: z.string() }),

  async run(input, { services, signal, listing }) {
    let { cursor } = listing;
    for (let wait = FIRST_POLL_MS; cursor === input.cursor; wait = POLL_MS) {
      await setTimeout(wait, undefined, { signal });
      cursor = await services.history.cursor();
    }
    return { cursor };
  },
});

export const maintainCache = defineQuery({
  description: 'Builds and tidies every index, behind any work that a query is waiting for',
  input: z.object({}),
  output: z.object({}),

  async run(_, { services, listing, report }) {
    await services.cache.maintain(listing, INDEX_NAMES, (index, done, total) => {
      if (index === 'words' || index === 'meaning') report({ activity: 'indexing', done, total });
    });
    return {};
  },
});
