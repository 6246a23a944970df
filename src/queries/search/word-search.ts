import { setImmediate } from 'node:timers/promises';
import type { IndexView } from '../../cache/index-view';
import { TIER_NAMES, TIERS } from '../../cache/indexes/words';
import { passagesOf } from '../../opencode/content';
import { isUntitled } from '../../opencode/layouts/session-info';
import type { Message, Session } from '../../opencode/model';
import type { Range } from '../../shared/matching';
import type { Context } from '../context';
import { isWithin, type SessionTest } from '../scope';
import { type Candidate, candidatesOf, lift, withFileFilter } from './candidates';
import type { Filters } from './filters';
import { passageHit, titleHit } from './hits';
import { matchIn, type Reading } from './reading';
import type { Results } from './results';

const CHECKED_AT_ONCE = 200;
/** A search that takes longer than this reports the hits that it has so far. */
const REPORT_MS = 25;

/** Finds hits tier by tier: titles, prompts, replies, then tool calls. */
export class WordSearch {
  readonly #context: Context;
  readonly #view: IndexView;
  readonly #filters: Filters;
  readonly #isNearby: SessionTest;
  readonly #results: Results;
  #reported = { at: performance.now(), hits: 0 };

  constructor(context: Context, view: IndexView, filters: Filters, isNearby: SessionTest, results: Results) {
    this.#context = context;
    this.#view = view;
    this.#filters = withFileFilter(view, filters);
    this.#isNearby = isNearby;
    this.#results = results;
  }

  async run(reading: Reading): Promise<void> {
    const { kinds } = this.#filters;
    const titles = kinds.has('title') ? this.#matchingTitles(reading) : [];
    const addTitles = (count: number): void => {
      for (const { session, ranges } of titles.splice(0, count)) this.#results.add(titleHit(session, ranges));
    };
    // Half at most for now, so that a word common in titles leaves room for what was said.
    addTitles(Math.ceil(this.#results.room / 2));
    for (const tier of TIER_NAMES) {
      if (this.#results.room === 0 || !TIERS[tier].some((kind) => kinds.has(kind))) continue;
      for (const candidates of candidatesOf(this.#view, tier, reading, this.#filters, this.#isNearby)) {
        await this.#addPassages(candidates, reading);
        if (this.#results.room === 0) break;
        await this.#breathe();
      }
    }
    addTitles(this.#results.room);
  }

  /** Titles come from the listing, so they are found before any index exists. */
  #matchingTitles(reading: Reading): { session: Session; ranges: Range[] }[] {
    const { sessions, period } = this.#filters;
    const found = this.#context.listing.sessions.filter(sessions).flatMap((session) => {
      const { title, updatedAt } = session;
      const ranges = isWithin(period, updatedAt) && !isUntitled(title) ? matchIn(title, reading) : undefined;
      const share = ranges && ranges.reduce((sum, [start, end]) => sum + end - start, 1) / title.length;
      return ranges && share
        ? [{ session, ranges, score: (1 + share) * lift(updatedAt, this.#isNearby(session)) }]
        : [];
    });
    return found.sort((a, b) => b.score - a.score);
  }

  async #addPassages(candidates: Candidate[], reading: Reading): Promise<void> {
    let loaded = new Map<Candidate, Message | undefined>();
    let misses = 0;
    for (const [index, candidate] of candidates.entries()) {
      const { session, part } = candidate;
      if (this.#results.room === 0) return;
      if (!this.#results.accepts(session.id)) continue;
      if (!loaded.has(candidate)) {
        await this.#breathe();
        const batch = this.#likelyNeeded(candidates.slice(index), misses);
        const messages = await this.#context.lookUp(batch);
        loaded = new Map(batch.map((own, at) => [own, messages[at]]));
      }
      const message = loaded.get(candidate);
      const passage = message && passagesOf(message).find((own) => own.part === part);
      const ranges = passage && matchIn(passage.text, reading);
      if (ranges) this.#results.add(passageHit(session, message, passage, ranges));
      else misses++;
    }
  }

  /** Just enough candidates to fill the results, and more of them the more have already failed the check. */
  #likelyNeeded(candidates: Candidate[], misses: number): Candidate[] {
    const size = Math.min(CHECKED_AT_ONCE, this.#results.room + misses);
    const batch: Candidate[] = [];
    const taken = new Map<Session, number>();
    for (const candidate of candidates) {
      const expected = taken.get(candidate.session) ?? 0;
      if (!this.#results.accepts(candidate.session.id, Math.max(0, expected - misses))) continue;
      taken.set(candidate.session, expected + 1);
      if (batch.push(candidate) === size) break;
    }
    return batch;
  }

  /** Lets a newer keystroke cancel this search, and shows what it has if it is slow. */
  async #breathe(): Promise<void> {
    await setImmediate();
    this.#context.signal?.throwIfAborted();
    const { hits } = this.#results;
    if (performance.now() - this.#reported.at < REPORT_MS || hits.length === this.#reported.hits) return;
    this.#context.report({ activity: 'scanning', done: 0, total: 0, hits: hits.slice(this.#reported.hits) });
    this.#reported = { at: performance.now(), hits: hits.length };
  }
}
