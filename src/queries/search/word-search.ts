import { setImmediate } from 'node:timers/promises';
import type { IndexView } from '../../cache/index-view';
import { type Tier, TIERS } from '../../cache/indexes/words';
import { passagesOf } from '../../opencode/content';
import { isUntitled } from '../../opencode/layouts/session-info';
import type { Session } from '../../opencode/model';
import type { Range } from '../../shared/matching';
import type { Context } from '../context';
import { isWithin, type SessionTest } from '../scope';
import { type Candidate, candidatesOf, lift, maskOf } from './candidates';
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
    this.#filters = filters;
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
    for (const [tier, tierKinds] of Object.entries(TIERS)) {
      if (this.#results.room === 0 || !tierKinds.some((kind) => kinds.has(kind))) continue;
      for (const candidates of candidatesOf(this.#view, tier as Tier, reading, this.#filters, this.#isNearby)) {
        await this.#addPassages(candidates, reading);
        if (this.#results.room === 0) break;
      }
    }
    addTitles(this.#results.room);
  }

  /** Titles come from the listing, so they are found before any index exists. */
  #matchingTitles(reading: Reading): { session: Session; ranges: Range[] }[] {
    const { sessions, period, files } = this.#filters;
    const allowed =
      files.length === 0 ? this.#context.listing.sessions.filter(sessions) : this.#sessionsTouchingFiles();
    const found = allowed.flatMap((session) => {
      const { title, updatedAt } = session;
      const ranges = isWithin(period, updatedAt) && !isUntitled(title) ? matchIn(title, reading) : undefined;
      const share = ranges && ranges.reduce((sum, [start, end]) => sum + end - start, 1) / title.length;
      return ranges && share
        ? [{ session, ranges, score: (1 + share) * lift(updatedAt, this.#isNearby(session)) }]
        : [];
    });
    return found.sort((a, b) => b.score - a.score);
  }

  #sessionsTouchingFiles(): Session[] {
    return this.#view.slices.flatMap((slice) => {
      const mask = maskOf(slice, this.#filters);
      return slice.sessions.filter((_, slot) => mask?.[slot] === '1') as Session[];
    });
  }

  async #addPassages(candidates: Candidate[], reading: Reading): Promise<void> {
    for (let next = 0, misses = 0; next < candidates.length && this.#results.room > 0;) {
      const batch: Candidate[] = [];
      const size = Math.min(CHECKED_AT_ONCE, this.#results.room + misses);
      for (let candidate; batch.length < size && (candidate = candidates[next]); next++) {
        if (this.#results.accepts(candidate.session.id)) batch.push(candidate);
      }
      const messages = await this.#context.lookUp(batch);
      batch.forEach(({ session, part }, index) => {
        const message = messages[index];
        const passage = message && passagesOf(message).find((candidate) => candidate.part === part);
        const ranges = passage && matchIn(passage.text, reading);
        if (ranges) this.#results.add(passageHit(session, message, passage, ranges));
        else misses++;
      });
      await this.#breathe();
    }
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
