// A fork copies its source's messages, cost and tool calls included. Each must count once.
import type { Message, Session } from '../opencode/model';

/** The fingerprints of a session's own messages, and of those that it inherited. */
export type Fingerprints = [originals: Float64Array, copies: Float64Array];

/** Equal for a message and its copies, whose ids differ: its time, and 11 bits of its role, model and tokens. */
function fingerprintOf({ createdAt, role, model, usage }: Message): number {
  let digest = 0;
  const traits = `${role}${model}${usage?.input}:${usage?.cacheRead}`;
  for (let index = 0; index < traits.length; index++) digest = (Math.imul(digest, 31) + traits.charCodeAt(index)) | 0;
  return createdAt * 2048 + ((digest >>> 0) % 2039);
}

/** What an index stores beside a row: the fingerprint of a copy, and 0 for an original. */
export function copyMark(message: Message): number {
  return message.inherited ? fingerprintOf(message) : 0;
}

export function fingerprintsOf(messages: Message[]): Fingerprints {
  const of = (inherited: boolean): Float64Array =>
    new Float64Array(messages.filter((message) => Boolean(message.inherited) === inherited).map(fingerprintOf));
  return [of(false), of(true)];
}

/** Which session each copied message counts in: its original's, or else the oldest fork's. */
export class ForkCopies {
  readonly #owners = new Map<number, string>();

  constructor(sessions: [Session, Fingerprints][]) {
    const forks = sessions.filter(([, [, copies]]) => copies.length > 0);
    for (const [{ id }, [, copies]] of forks.sort(([a], [b]) => b.createdAt - a.createdAt || (a.id < b.id ? -1 : 1))) {
      for (const print of copies) this.#owners.set(print, id);
    }
    for (const [{ id }, [originals]] of forks.length > 0 ? sessions : []) {
      originals.forEach((print) => this.#owners.has(print) && this.#owners.set(print, id));
    }
  }

  ownerOf(mark: number): string | undefined {
    return this.#owners.get(mark);
  }

  isDuplicate(mark: number, { id }: Session): boolean {
    return (this.ownerOf(mark) ?? id) !== id;
  }
}
