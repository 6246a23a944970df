import { Cache } from '../cache/cache';
import { SetBackError } from '../cache/set-back';
import { cannotRead } from '../opencode/errors';
import { History } from '../opencode/history';
import type { Listing } from '../opencode/listing';
import type { Places } from '../opencode/locations';
import { type Answer, catalogue, type Question, type QueryName } from './catalogue';
import { Context, type RunOptions, type Services } from './context';
import { InputError, type Query } from './query';
import type { TaskRunner } from './tasks';

const MOST_TRIES = 3;

export interface LensOptions extends Places {
  cacheDir?: string;
}

/** Answers the catalogue's questions about one history. Every front goes through it. */
export class Lens {
  readonly #services: Services;

  constructor({ cacheDir, ...places }: LensOptions, tasks: TaskRunner) {
    const history = new History(places);
    const cache = new Cache(history, cacheDir, (job, urgent) =>
      tasks.run('buildShard', job, { urgent, isSlow: job.index === 'meaning' }),
    );
    this.#services = { history, cache, tasks, cwd: process.cwd() };
  }

  async ask<Name extends QueryName>(
    name: Name,
    question: Question<Name>,
    options: RunOptions = {},
  ): Promise<Answer<Name>> {
    const query = catalogue[name] as unknown as Query;
    const parsed = query.input.safeParse(question);
    if (!parsed.success) {
      throw new InputError(parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '));
    }
    for (let tries = 1; ; tries++) {
      const listing = await this.#services.history.listing();
      if (!query.needsNoHistory) assertHasHistory(listing);
      const context = new Context(this.#services, listing, options);
      try {
        const answer = (await query.run(parsed.data, context)) as object;
        return { ...answer, warnings: context.warnings } as Answer<Name>;
      } catch (error) {
        if (!(error instanceof SetBackError) || tries === MOST_TRIES) throw error;
      }
    }
  }

  /** Saves what the questions so far left in memory, for the next process. */
  async settle(): Promise<void> {
    const { cache, history } = this.#services;
    if (cache.isUsed) await cache.maintain(await history.listing());
  }

  close(): void {
    this.#services.cache.close();
  }
}

/** Otherwise every answer would be a silent zero. */
function assertHasHistory({ reports, located }: Listing): void {
  if (reports.some(({ contents }) => contents)) return;
  const causes = [
    ...reports.map(({ path, failure = '' }) => cannotRead(path, failure)),
    ...located.empty.map(({ path, reason }) => `Looked in ${path}: ${reason}.`),
  ];
  throw new Error([...(reports.length > 0 ? [] : ['No OpenCode history was found.']), ...causes].join(' '));
}
