// Asks the words index which passages may match, best first.
import type { IndexView, Slice } from '../../cache/index-view';
import type { Tier } from '../../cache/indexes/words';
import { type Counts, Postings } from '../../cache/words/postings';
import type { Session } from '../../opencode/model';
import { entryOf, sumOf } from '../../shared/collections';
import { DAY } from '../../shared/format';
import type { SessionTest } from '../scope';
import type { Filters } from './filters';
import { matchesIn } from './matches';
import type { Reading } from './reading';

/** Ranking stops at about this many matches, newest first, and goes on only if more hits are wanted. */
const RANKED_AT_ONCE: Record<Tier, number> = { prompts: 400, replies: 200, tools: 40 };
const BM25 = { k1: 1.2, b: 0.75 };
const RECENCY = { lift: 0.5, halfLife: 30 * DAY };
const NEARBY_LIFT = 1.5;
const KIND_WEIGHTS: Record<string, number> = { reasoning: 0.6, injected: 0.5 };

export interface Candidate {
  session: Session;
  messageId: string;
  part: number;
}

type Row = [
  number: number,
  slot: number,
  messageId: string,
  part: number,
  kind: string,
  time: number,
  copyMark: number,
];

/** The matches in one slice. */
interface Found {
  slice: Slice;
  postings: Postings;
  counts: Counts[];
  rows: Row[];
}

export function lift(time: number, isNearby: boolean): number {
  return (1 + RECENCY.lift * 2 ** (-Math.max(0, Date.now() - time) / RECENCY.halfLife)) * (isNearby ? NEARBY_LIFT : 1);
}

/** The filters, with `file:` worked into the test on sessions. */
export function withFileFilter(view: IndexView, filters: Filters): Filters {
  const { sessions, files } = filters;
  if (files.length === 0) return filters;
  const sql = `SELECT DISTINCT slot FROM files WHERE ${files.map(() => 'instr(path, ?)').join(' OR ')}`;
  const touching = new Set(
    view.slices.flatMap((slice) => slice.shard.rows<[number]>(sql, files).map(([slot]) => slice.sessions[slot])),
  );
  return { ...filters, sessions: (session) => touching.has(session) && sessions(session) };
}

const masks = new WeakMap<Filters, Map<Slice, string>>();

/** The slots of a slice that pass the test on sessions, as a mask. Empty if none does. */
function maskOf(slice: Slice, filters: Filters): string {
  return entryOf(
    entryOf(masks, filters, () => new Map()),
    slice,
    () => slice.mask(filters.sessions) ?? '',
  );
}

function findIn(slice: Slice, tier: Tier, reading: Reading, filters: Filters): Found | undefined {
  const mask = maskOf(slice, filters);
  if (!mask) return undefined;
  const postings = Postings.of(slice.shard, tier);
  const { passages, counts } = matchesIn(postings, reading);
  if (passages.length === 0) return undefined;
  const rows = slice.shard.json<Row[]>(
    `SELECT json_group_array(json_array(number, slot, message_id, part, kind, time, copy_mark))
     FROM json_each(?) CROSS JOIN passages ON tier = ? AND number = value
     WHERE substr(?, slot + 1, 1) = '1' ${filters.conditions.map(({ sql }) => `AND ${sql}`).join(' ')}`,
    [JSON.stringify(passages), tier, mask, ...filters.conditions.flatMap(({ parameters }) => parameters)],
  );
  return rows.length > 0 ? { slice, postings, counts, rows } : undefined;
}

/** BM25 with the statistics of these shards summed. */
function scorer(found: Found[]): (own: Found, row: Row) => number {
  const passages = sumOf(found, ({ postings }) => postings.passages);
  const averageLength = sumOf(found, ({ postings }) => postings.lengthOf()) / passages;
  const rarity = (found[0]?.counts ?? []).map((_, term) => {
    const holding = sumOf(found, ({ counts }) => counts[term]?.size ?? 0);
    return Math.log(1 + (passages - holding + 0.5) / (holding + 0.5));
  });
  return ({ postings, counts }, [number, , , , kind]) => {
    if (rarity.length === 0) return 1;
    const norm = BM25.k1 * (1 - BM25.b + (BM25.b * postings.lengthOf(number)) / averageLength);
    const score = rarity.reduce((sum, weight, term) => {
      const hits = counts[term]?.get(number) ?? 0;
      return sum + (weight * hits * (BM25.k1 + 1)) / (hits + norm);
    }, 0);
    return score * (KIND_WEIGHTS[kind] ?? 1);
  };
}

/** Every passage of a tier that may match, with fork copies left out. Comes in ranked batches, with one for each shard, often empty, so that the caller can stop. */
export function* candidatesOf(
  view: IndexView,
  tier: Tier,
  reading: Reading,
  filters: Filters,
  isNearby: SessionTest,
): Generator<Candidate[]> {
  let found: Found[] = [];
  for (const slice of view.slices) {
    const own = findIn(slice, tier, reading, filters);
    if (own) found.push(own);
    if (slice !== view.slices.at(-1) && sumOf(found, ({ rows }) => rows.length) < RANKED_AT_ONCE[tier]) {
      yield [];
      continue;
    }

    const scoreOf = scorer(found);
    const ranked = found.flatMap((own) =>
      own.rows.flatMap((row) => {
        const [, slot, messageId, part, , time, copyMark] = row;
        const session = own.slice.sessions[slot] as Session;
        if (view.isDuplicate(copyMark, session)) return [];
        return { session, messageId, part, time, score: scoreOf(own, row) * lift(time, isNearby(session)) };
      }),
    );
    yield ranked.sort((a, b) => b.score - a.score || b.time - a.time);
    found = [];
  }
}
