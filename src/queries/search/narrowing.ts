// Spares an exact scan the messages that the words index shows cannot match.
import type { IndexView, Slice } from '../../cache/index-view';
import { TIER_NAMES } from '../../cache/indexes/words';
import { splitByTime } from '../../cache/ranges';
import type { Shard } from '../../cache/shard';
import { Postings } from '../../cache/words/postings';
import type { Session } from '../../opencode/model';
import { entryOf } from '../../shared/collections';
import type { Context } from '../context';
import { mayMatch, meeting, type Need } from './required-text';

/** A fragment of more words than this, in one shard, is taken to be everywhere. */
const MOST_WORDS = 1000;
/** Using the index builds what it lacks, and the scan would wait behind that. */
const MOST_MISSING_SHARDS = 2;

export function isWorthNarrowing({ listing, services }: Context, need: Need): boolean {
  const saved = new Set(services.cache.folder.list('words').map(({ rangeKey }) => rangeKey));
  const missing = splitByTime(listing.sessions).filter(({ key }) => !saved.has(key));
  return saved.size > 0 && missing.length <= MOST_MISSING_SHARDS && meeting(need, () => new Set()) !== undefined;
}

export class Narrowing {
  readonly #need: Need;
  readonly #places = new Map<string, [slice: Slice, slot: number][]>();
  readonly #found = new Map<Slice, Map<number, Set<string>> | undefined>();

  constructor(view: IndexView, need: Need) {
    this.#need = need;
    for (const slice of view.slices) {
      slice.sessions.forEach((session, slot) => {
        if (session && !slice.shard.records[slot]?.failure)
          entryOf(this.#places, session.id, () => []).push([slice, slot]);
      });
    }
  }

  /** The ids of the only messages that can match. Undefined where the index cannot tell. */
  messagesOf({ id }: Session): Set<string> | undefined {
    const places = this.#places.get(id);
    const messages = new Set<string>();
    for (const [slice, slot] of places ?? []) {
      if (!this.#found.has(slice)) this.#found.set(slice, this.#messagesBySlot(slice.shard));
      const bySlot = this.#found.get(slice);
      if (!bySlot) return undefined;
      for (const messageId of bySlot.get(slot) ?? []) messages.add(messageId);
    }
    return places && messages;
  }

  /** Titles are not in the index. */
  mayMatchTitle({ title }: Session): boolean {
    return mayMatch(title, this.#need);
  }

  #messagesBySlot(shard: Shard): Map<number, Set<string>> | undefined {
    const bySlot = new Map<number, Set<string>>();
    for (const tier of TIER_NAMES) {
      const countsOf = Postings.of(shard, tier).fragmentCounter(MOST_WORDS);
      const passages = meeting(this.#need, (fragment) => {
        const counts = countsOf(fragment);
        return counts && new Set(counts.keys());
      });
      if (!passages) return undefined;
      const sql = 'SELECT slot, message_id FROM json_each(?) CROSS JOIN passages ON tier = ? AND number = value';
      for (const [slot, messageId] of shard.rows<[number, string]>(sql, [JSON.stringify([...passages]), tier]))
        entryOf(bySlot, slot, () => new Set()).add(messageId);
    }
    return bySlot;
  }
}
