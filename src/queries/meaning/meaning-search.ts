import type { Embedder } from '../../cache/meaning/embedder';
import { openingOf } from '../../cache/meaning/gist';
import { similarity } from '../../cache/meaning/vectors';
import type { Context } from '../context';
import type { Filters } from '../search/filters';
import type { Hit } from '../search/hits';
import { matchIn } from '../search/reading';
import type { ParsedQuery } from '../search/syntax';
import { embeddedIn, hitsOf, type HitWithText, type Match } from './embedded';
import { rankWithWords } from './fusion';
import { IS_OFF } from './switch';

/** Unrelated texts seldom reach this, and a higher bar starts to lose right answers. */
const MIN_SIMILARITY = 0.35;
/** Everything is somewhat close to everything, so a longer list would only add noise. */
const MOST_HITS = 30;
/** Exclusions are checked against the source, for this many rounds of matches at most. */
const MOST_ROUNDS = 10;
/** The tokenizer spells out what it does not know in shorter pieces than this. */
const LETTERS_PER_TOKEN = 3;

export interface FoundByMeaning {
  hits: Hit[];
  /** Sessions that the meaning index covered. Absent if it could not be used. */
  searched?: number;
}

/** To the model, all gibberish is alike, and so is all text in a script that it does not know. */
function isKnown(word: string, embedder: Embedder): boolean {
  return /^[a-z]+$/.test(word) && word.length >= LETTERS_PER_TOKEN * embedder.countTokens(word);
}

async function search(
  context: Context,
  { required, excluded }: ParsedQuery,
  { conditions, sessions }: Filters,
  partial: boolean,
): Promise<FoundByMeaning> {
  const words = required.flatMap((term) => term.words);
  const { Embedder } = await import('../../cache/meaning/embedder');
  const embedder = await Embedder.in(context.services.cache.model.path);
  if (!words.some((word) => isKnown(word, embedder))) return { hits: [], searched: context.listing.sessions.length };
  const wanted = await embedder.embed(openingOf(words.join(' ')));

  const matches: Match[] = [];
  const searched = await context.useIndex(
    'meaning',
    (view) => {
      matches.length = 0;
      for (const [session, passage] of embeddedIn(view, conditions)) {
        const match = { session, passage, similarity: similarity(wanted, passage.vector) };
        if (match.similarity < MIN_SIMILARITY || !sessions(session)) continue;
        if (!view.isDuplicate(passage.copyMark, session)) matches.push(match);
      }
      return view.sessionCount;
    },
    partial,
  );
  matches.sort((a, b) => b.similarity - a.similarity || b.session.updatedAt - a.session.updatedAt);

  const found: HitWithText[] = [];
  for (let round = 0; round < MOST_ROUNDS && found.length < MOST_HITS && matches.length > 0; round++) {
    for (const own of await hitsOf(context, matches.splice(0, MOST_HITS)))
      if (matchIn(own.text, { required: [], excluded, flags: [] })) found.push(own);
  }
  return { hits: rankWithWords(found, words).slice(0, MOST_HITS), searched };
}

/** The closest first. Whatever goes wrong becomes a warning, so that the word hits still count. */
export async function searchByMeaning(...given: Parameters<typeof search>): Promise<FoundByMeaning> {
  const [context] = given;
  try {
    if (context.services.cache.model.exists) return await search(...given);
    context.warn(IS_OFF);
  } catch (error) {
    context.signal?.throwIfAborted();
    context.warn(`Only words were searched. ${(error as Error).message}`);
  }
  return { hits: [] };
}
