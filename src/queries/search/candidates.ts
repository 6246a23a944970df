// Asks the words index which passages may match, best first.
import type { IndexView, Slice } from '../../cache/index-view';
import { FLAG_MARK, PASSAGES_PER_SLOT, type Tier } from '../../cache/indexes/words';
import type { Session } from '../../opencode/model';
import { sumOf } from '../../shared/collections';
import { DAY } from '../../shared/format';
import type { Term } from '../../shared/matching';
import type { SessionTest } from '../scope';
import type { Filters } from './filters';
import type { Reading } from './reading';

/** Ranking stops at about this many matches, newest first, and goes on only if more hits are wanted. */
const RANKED_AT_ONCE = 400;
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

/** Words hold only letters and digits, so nothing in them is FTS syntax. */
function matchExpression({ required, excluded, flags }: Reading, hasOrder: boolean): string {
  const phrase = (words: string[], prefix: boolean): string => `"${words.join(' ')}${prefix ? '*' : ''}"`;
  const all = ({ words, prefix }: Term): string => {
    if (words.length > 1 && hasOrder) return phrase(words, prefix);
    // Matching the whole word as well ranks it above its completions.
    const last = (word: string): string =>
      prefix ? `(${phrase([word], true)} OR ${phrase([word], false)})` : phrase([word], false);
    return words.map((word, index) => (index < words.length - 1 ? phrase([word], false) : last(word))).join(' ');
  };
  const wanted = [...required.map(all), ...flags.map(({ flag }) => phrase([FLAG_MARK + flag], false))].join(' ');
  // An excluded phrase is left to the check against the source.
  const unwanted = excluded.filter(({ words }) => words.length === 1).map(({ words, prefix }) => phrase(words, prefix));
  return wanted && unwanted.length > 0 ? `(${wanted}) NOT (${unwanted.join(' OR ')})` : wanted;
}

/** The slots of a slice that pass the filters on sessions, as a mask. */
export function maskOf(slice: Slice, { sessions, files }: Filters): string | undefined {
  if (files.length === 0) return slice.mask(sessions);
  const sql = `SELECT DISTINCT slot FROM files WHERE ${files.map(() => 'instr(path, ?)').join(' OR ')}`;
  const touched = new Set(slice.shard.rows<[number]>(sql, files).flat());
  return slice.mask((session, slot) => touched.has(slot) && sessions(session));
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
  const rarity = Array.from({ length: (perShard[0]?.length ?? 0) / 3 }, (_, phrase) => {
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

/** Every passage of a tier that may match, with fork copies left out. Comes in ranked batches. */
export function* candidatesOf(
  view: IndexView,
  tier: Tier,
  reading: Reading,
  filters: Filters,
  isNearby: SessionTest,
): Generator<Candidate[]> {
  const match = matchExpression(reading, tier !== 'tools');
  let found: [Slice, Row[]][] = [];
  for (const slice of view.slices) {
    const rows = rowsOf(slice, tier, match, filters);
    if (rows.length > 0) found.push([slice, rows]);
    if (slice !== view.slices.at(-1) && sumOf(found, ([, { length }]) => length) < RANKED_AT_ONCE) continue;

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
