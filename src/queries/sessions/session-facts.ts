import * as z from 'zod';
import { readFacts, type SessionFacts } from '../../cache/indexes/activity';
import { entryOf } from '../../shared/collections';
import { defineQuery } from '../query';
import { inFolders } from '../scope';
import { ledgerOf } from '../usage/ledger';

export type Facts = Omit<SessionFacts, 'forkPoint'> & {
  /** The session that a fork was copied from, while it exists. */
  forkSource?: string;
  isFork: boolean;
};

export const sessionCosts = defineQuery({
  description: 'The recorded cost of each session, without its subagents or fork copies',
  input: z.object({}),
  output: z.object({ costs: z.map(z.string(), z.number()) }),

  run: (_, context) =>
    context.useIndex('usage', (view) => {
      const costs = new Map<string, number>();
      for (const { session, requests } of ledgerOf(view)) {
        for (const { cost } of requests) costs.set(session.id, entryOf(costs, session.id, () => 0) + cost);
      }
      return { costs };
    }),
});

export const sessionFacts = defineQuery({
  description: 'Size, models, failures and state of each session',
  input: z.object({ folders: z.array(z.string()).optional() }),
  output: z.object({ facts: z.map(z.string(), z.custom<Facts>()) }),

  async run({ folders }, context) {
    const isWanted = folders && (await inFolders(context, folders));
    return context.useIndex('activity', (view) => {
      const facts = new Map<string, Facts>();
      for (const [session, { forkPoint, ...rest }] of readFacts(view)) {
        if (isWanted && !isWanted(session) && !isWanted(context.listing.topOf(session))) continue;
        const source = session.forkedFrom ?? (forkPoint ? view.forkCopies.ownerOf(forkPoint) : undefined);
        const exists = source !== undefined && source !== session.id && context.listing.byId.has(source);
        facts.set(session.id, {
          ...rest,
          isFork: Boolean(forkPoint ?? source),
          forkSource: exists ? source : undefined,
        });
      }
      return { facts };
    });
  },
});
