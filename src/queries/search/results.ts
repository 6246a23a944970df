import type { Hit } from './hits';

export function keyOf({ sessionId, messageId, part }: Hit): string {
  return `${sessionId} ${messageId} ${part}`;
}

/** Gathers hits in order of rank until there are enough. */
export class Results {
  readonly hits: Hit[] = [];
  readonly #limit: number;
  readonly #perSession: number;
  readonly #counts = new Map<string, number>();
  readonly #seen = new Set<string>();

  constructor(limit: number, perSession: number) {
    this.#limit = limit || Infinity;
    this.#perSession = perSession || Infinity;
  }

  get room(): number {
    return this.#limit - this.hits.length;
  }

  /** Whether there is room for a hit from this session, after `expected` more. */
  accepts(sessionId: string, expected: number = 0): boolean {
    return (this.#counts.get(sessionId) ?? 0) + expected < this.#perSession;
  }

  add(hit: Hit): void {
    const key = keyOf(hit);
    if (this.room === 0 || !this.accepts(hit.sessionId) || this.#seen.has(key)) return;
    this.#seen.add(key);
    this.#counts.set(hit.sessionId, (this.#counts.get(hit.sessionId) ?? 0) + 1);
    this.hits.push(hit);
  }
}
