// Reads the meaning index, and turns what it points at into hits.
import type { IndexView, Slice } from '../../cache/index-view';
import type { GistText } from '../../cache/meaning/gist';
import { type Vector, vectorOf } from '../../cache/meaning/vectors';
import { passagesOf } from '../../opencode/content';
import type { Session } from '../../opencode/model';
import type { Context } from '../context';
import type { Filters } from '../search/filters';
import { type Hit, passageHit, titleHit } from '../search/hits';

type Row = [
  slot: number,
  kind: GistText['kind'],
  copyMark: number,
  messageId: string | null,
  part: number | null,
  vector: Uint8Array,
];

export interface Embedded {
  slot: number;
  kind: GistText['kind'];
  copyMark: number;
  messageId: string | null;
  part: number | null;
  vector: Vector;
}

export interface Match {
  session: Session;
  passage: Embedded;
  similarity: number;
}

export interface HitWithText {
  hit: Hit;
  text: string;
}

function decode([slot, kind, copyMark, messageId, part, vector]: Row): Embedded {
  return { slot, kind, copyMark, messageId, part, vector: vectorOf(vector) };
}

function passagesIn({ shard }: Slice, conditions: Filters['conditions']): Iterable<Embedded> {
  const all = shard.bySlot('SELECT id, slot, kind, copy_mark, message_id, part, vector FROM passages', decode);
  if (conditions.length === 0) return all.values();
  const sql = `SELECT json_group_array(id) FROM passages WHERE ${conditions.map(({ sql }) => sql).join(' AND ')}`;
  const parameters = conditions.flatMap((condition) => condition.parameters);
  return shard.json<number[]>(sql, parameters).map((id) => all.get(id) as Embedded);
}

/** Fork copies included. */
export function* embeddedIn(view: IndexView, conditions: Filters['conditions'] = []): Generator<[Session, Embedded]> {
  for (const slice of view.slices) {
    for (const passage of passagesIn(slice, conditions)) {
      const session = slice.sessions[passage.slot];
      if (session) yield [session, passage];
    }
  }
}

/** A match whose message has gone is left out. */
export async function hitsOf(context: Context, matches: Match[]): Promise<HitWithText[]> {
  const wanted = matches.flatMap(({ session, passage: { messageId } }) => (messageId ? { session, messageId } : []));
  const messages = new Map((await context.lookUp(wanted)).map((message) => [message?.id, message]));
  return matches.flatMap(({ session, passage: { messageId, part }, similarity }) => {
    const mark = { similarity: Math.round(similarity * 1000) / 1000 };
    if (!messageId) return { hit: { ...titleHit(session, []), ...mark }, text: session.title };
    const message = messages.get(messageId);
    const passage = message && passagesOf(message).find((own) => own.part === part);
    return passage ? { hit: { ...passageHit(session, message, passage, []), ...mark }, text: passage.text } : [];
  });
}
