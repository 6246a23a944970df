import { fileContent } from './change-formats';
import type { Checkout } from './checkout';
import { changesOf, messageCount, ownTurns, type Session, type Usage } from './description';
import { type SearchSamples, searchSamples } from './search-samples';
import { NO_USAGE, sumUsage } from './usage';

/** What a benchmark needs to know about a history, worked out without reading the database. */
export interface Facts extends SearchSamples {
  longSessionId: string;
  /** A top-level session of median length. */
  typicalSessionId: string;
  busiestProjectDirectory: string;
  /** Absolute, and in the busiest project. */
  muchEditedFile: string;
  /** That file after its last edit. It is not on disk. */
  muchEditedFileContents: string;
  /** Each request counted once, so without the copies in forks. */
  totals: Usage;
  /** Copies in forks included. */
  counts: {
    sessions: number;
    subagents: number;
    forks: number;
    /** Prompts and replies, without the `idle` rows of 2.x. */
    messages: number;
    /** In 1.x the rows of `part`; in 2.x the content items, plus one for each prompt. */
    parts: number;
  };
}

function increment<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

function commonest<Key>(counts: Iterable<[Key, number]>): Key {
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}

export class FactCollector {
  readonly #counts = { sessions: 0, subagents: 0, forks: 0, messages: 0, parts: 0 };
  readonly #topLevelSessions: { id: string; messages: number }[] = [];
  readonly #sessionsByCheckout = new Map<Checkout, number>();
  readonly #editsByPath = new Map<string, number>();
  readonly #prompts: string[] = [];
  #totals = NO_USAGE;

  add(session: Session, checkout: Checkout, parts: number): void {
    const messages = messageCount(session.turns);
    this.#counts.sessions++;
    this.#counts.messages += messages;
    this.#counts.parts += parts;
    if (session.parentId) this.#counts.subagents++;
    else if (session.forkedFrom) this.#counts.forks++;
    else this.#topLevelSessions.push({ id: session.id, messages });

    const turns = ownTurns(session);
    this.#totals = sumUsage(turns, this.#totals);
    this.#prompts.push(turns[0]!.prompt);
    increment(this.#sessionsByCheckout, checkout);
    for (const { file } of turns.flatMap(({ steps }) => steps.flatMap(changesOf))) {
      increment(this.#editsByPath, `${session.project.directory}/${file}`);
    }
  }

  facts(): Facts {
    const byLength = this.#topLevelSessions.toSorted((a, b) => a.messages - b.messages);
    const busiest = commonest(this.#sessionsByCheckout);
    const prefix = `${busiest.project.directory}/`;
    const muchEditedFile = commonest([...this.#editsByPath].filter(([path]) => path.startsWith(prefix)));
    return {
      longSessionId: byLength.at(-1)!.id,
      typicalSessionId: byLength[Math.floor(byLength.length / 2)]!.id,
      busiestProjectDirectory: busiest.project.directory,
      muchEditedFile,
      muchEditedFileContents: fileContent(busiest.linesOf(muchEditedFile.slice(prefix.length))),
      ...searchSamples(this.#prompts),
      totals: this.#totals,
      counts: this.#counts,
    };
  }
}
