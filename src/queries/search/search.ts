import * as z from 'zod';
import type { Term } from '../../shared/matching';
import { fuse } from '../meaning/fusion';
import { searchByMeaning } from '../meaning/meaning-search';
import { defineQuery, InputError } from '../query';
import { inFolders, limitField, projectField } from '../scope';
import { withFileFilter } from './candidates';
import { resolveFilters } from './filters';
import { hitSchema } from './hits';
import { readingsOf } from './reading';
import { Results } from './results';
import { nearSpelling } from './spelling';
import { parseQuery } from './syntax';
import { WordSearch } from './word-search';

export const MAX_QUERY_CHARACTERS = 10_000;

export const search = defineQuery({
  description: 'Finds words in titles, prompts, replies, reasoning and tool calls, best hits first',
  argument: 'query',
  examples: ["'retry backoff role:user'", '\'"connection reset" is:error after:7d\' --project .'],
  input: z.object({
    query: z.string().max(MAX_QUERY_CHARACTERS).describe('Words, "phrases", -excluded, and filters such as role:user'),
    mode: z.enum(['words', 'hybrid']).default('words').describe('hybrid adds hits by meaning, after enable-semantic'),
    project: projectField,
    limit: limitField(20),
    perSession: z.number().int().min(0).default(0).describe('At most this many hits from one session; 0 for no limit'),
    near: z.array(z.string()).default([]).describe('Folders whose sessions rank higher'),
    partial: z.boolean().default(false).describe('Answer at once from what is indexed so far'),
  }),
  output: z.object({
    hits: z.array(hitSchema),
    terms: z.array(z.object({ words: z.array(z.string()), prefix: z.boolean() })).describe('How the query was read'),
    suggestion: z.string().optional().describe('A near spelling, when nothing matched'),
    searched: z.number().describe('Sessions that the index covered'),
    searchedByMeaning: z.number().optional().describe('Sessions that the meaning index covered, if it was used'),
    total: z.number().describe('Sessions in all'),
  }),

  async run({ query, mode, project, limit, perSession, near, partial }, context) {
    const parsed = parseQuery(query);
    if (parsed.required.length + parsed.excluded.length + Object.keys(parsed.filters).length === 0) {
      if (!query.trim()) throw new InputError('The query is empty.');
      context.warn('The query has no letters or digits. An exact search (grep) finds punctuation.');
      return { hits: [], terms: [], searched: 0, total: 0 };
    }
    const [filters, isNearby] = await Promise.all([resolveFilters(context, parsed, project), inFolders(context, near)]);
    const readings = readingsOf(parsed, filters.files);
    const terms: Term[] = readings[0]?.required ?? [];

    return context.useIndex(
      'words',
      async (view) => {
        const results = new Results(limit, perSession);
        const finder = new WordSearch(context, view, filters, isNearby, results);
        for (const reading of readings) await finder.run(reading);
        const searched = view.sessionCount;
        const total = context.listing.sessions.length;
        const suggestion =
          results.hits.length === 0 && searched === total && !context.masksSecrets
            ? nearSpelling(view, query, parsed.required)
            : undefined;
        const answer = { hits: results.hits, terms, suggestion, searched, total };
        if (mode === 'words') return answer;
        const meant = await searchByMeaning(context, parsed, withFileFilter(view, filters), partial);
        return {
          ...answer,
          hits: fuse(results.hits, meant.hits, limit, perSession),
          searchedByMeaning: meant.searched,
        };
      },
      partial,
    );
  },
});
