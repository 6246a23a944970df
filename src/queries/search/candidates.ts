// Asks the words index which passages may match, best first.
import type { IndexView, Slice } from '../../cache/index-view';
import { PASSAGES_PER_SLOT, type Tier } from '../../cache/indexes/words';
import type { Session } from '../../opencode/model';
import { entryOf, sumOf } from '../../shared/collections';
import { DAY } from '../../shared/format';
import type { SessionTest } from '../scope';
import type { Filters } from './filters';
import { matchExpression, type Shortcut, shortcutFor } from './match-expression';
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
  id: number,
  messageId: string,
  part: number,
  kind: string,
  length: number,
  time: number,
  copyMark: number,
  matchInfo: Uint8Array | null,
];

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

function rowsOf(slice: Slice, tier: Tier, match: string, filters: Filters): Row[] {
  const mask = maskOf(slice, filters);
  if (!mask) return [];
  const conditions = filters.conditions.map(({ sql }) => ` AND ${sql}`).join('');
  const columns = 'id, message_id, part, kind, length, time, copy_mark';
  const isWanted = (id: string): string => `substr(?, ${id} / ${PASSAGES_PER_SLOT} + 1, 1) = '1'`;
  const sql = match
    ? `SELECT ${columns}, matchinfo(${tier}, 'x') FROM ${tier} CROSS JOIN passages ON id = docid WHERE ${tier} MATCH ? AND ${isWanted('docid')}`
    : `SELECT ${columns}, NULL FROM passages WHERE tier = ? AND ${isWanted('id')}`;
  return slice.shard.rows<Row>(sql + conditions, [
    match || tier,
    mask,
    ...filters.conditions.flatMap(({ parameters }) => parameters),
  ]);
}

function hasFew({ shard }: Slice, tier: Tier, { match, few }: Shortcut): boolean {
  const sql = `SELECT docid FROM ${tier} WHERE ${tier} MATCH ? LIMIT 1 OFFSET ?`;
  return shard.rows(sql, [match, few]).length === 0;
}

/** FTS4 gives three numbers for each phrase: hits in the row, hits in the shard, and rows with a hit. */
function numbersOf(matchInfo: Uint8Array | null | undefined): Uint32Array {
  return matchInfo ? new Uint32Array(matchInfo.buffer, matchInfo.byteOffset, matchInfo.length / 4) : new Uint32Array();
}

/** BM25 with the statistics of these shards summed. */
function scorer(found: [Slice, Row[]][], tier: Tier): (row: Row) => number {
  const sizes = found.map(
    ([{ shard }]) =>
      shard.rows<[number, number]>('SELECT passages, length FROM sizes WHERE tier = ?', [tier])[0] ?? [0, 0],
  );
  const passages = sumOf(sizes, ([count = 0]) => count);
  const averageLength = sumOf(sizes, ([, length = 0]) => length) / passages || 1;
  const perShard = found.map(([, rows]) => numbersOf(rows[0]?.[7]));
  // Some shards may have been asked without the last word.
  const phrases = perShard.length > 0 ? Math.min(...perShard.map(({ length }) => length / 3)) : 0;
  const rarity = Array.from({ length: phrases }, (_, phrase) => {
    const holding = sumOf(perShard, (numbers) => numbers[phrase * 3 + 2] ?? 0);
    return Math.log(1 + (passages - holding + 0.5) / (holding + 0.5));
  });
  return ([, , , kind, length, , , matchInfo]) => {
    if (!matchInfo) return 1;
    const numbers = numbersOf(matchInfo);
    const norm = BM25.k1 * (1 - BM25.b + (BM25.b * length) / averageLength);
    const score = rarity.reduce((sum, weight, phrase) => {
      const hits = numbers[phrase * 3] ?? 0;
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
  const match = matchExpression(reading);
  const shortcut = shortcutFor(reading);
  let found: [Slice, Row[]][] = [];
  for (const slice of view.slices) {
    const rows = rowsOf(slice, tier, shortcut && hasFew(slice, tier, shortcut) ? shortcut.match : match, filters);
    if (rows.length > 0) found.push([slice, rows]);
    if (slice !== view.slices.at(-1) && sumOf(found, ([, { length }]) => length) < RANKED_AT_ONCE[tier]) {
      yield [];
      continue;
    }

    const scoreOf = scorer(found, tier);
    const ranked = found.flatMap(([{ sessions }, rows]) =>
      rows.flatMap((row) => {
        const [id, messageId, part, , , time, copyMark] = row;
        const session = sessions[Math.floor(id / PASSAGES_PER_SLOT)] as Session;
        if (view.isDuplicate(copyMark, session)) return [];
        return { session, messageId, part, time, score: scoreOf(row) * lift(time, isNearby(session)) };
      }),
    );
    yield ranked.sort((a, b) => b.score - a.score || b.time - a.time);
    found = [];
  }
}
