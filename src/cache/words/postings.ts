import { entryOf, sumOf } from '../../shared/collections';
import type { Term } from '../../shared/matching';
import { unpacked } from '../packed-numbers';
import type { Shard } from '../shard';
import { headOf, HEADS_PER_INITIAL, readGaps, STEP } from './format';

/** How often something occurs in each passage that has it, by the passage's number. */
export type Counts = Map<number, number>;

/** Words of one row, by their places in its list. */
interface Found {
  id: number;
  offsets: Uint32Array;
  places: number[];
}

type Row = [id: number, list: string, offsets: Uint8Array];

/** The places of the words of a list that hold a fragment. */
function placesOf(list: string, fragment: string): number[] {
  const places: number[] = [];
  let [place, wordEnd] = [-1, 0];
  for (let at = list.indexOf(fragment); at >= 0; at = list.indexOf(fragment, wordEnd)) {
    for (; wordEnd <= at; place++) wordEnd = list.indexOf(' ', wordEnd + 1);
    places.push(place);
  }
  return places;
}

function wordsHolding(rows: Row[], fragment: string): Found[] {
  return rows
    .map(([id, list, offsets]) => ({ id, offsets: unpacked(Uint32Array, offsets), places: placesOf(list, fragment) }))
    .filter(({ places }) => places.length > 0);
}

/** A fragment has a space on a side where the word must end. */
function fragmentOf(word: string, prefix: boolean): string {
  return prefix ? ` ${word}` : ` ${word} `;
}

const opened = new WeakMap<Shard, Map<string, Postings>>();

/** Reads one tier of one shard, as ./format.ts describes it. */
export class Postings {
  readonly #shard: Shard;
  readonly #tier: string;
  readonly #starts: Uint32Array;

  static of(shard: Shard, tier: string): Postings {
    return entryOf(
      entryOf(opened, shard, () => new Map()),
      tier,
      () => new Postings(shard, tier),
    );
  }

  private constructor(shard: Shard, tier: string) {
    this.#shard = shard;
    this.#tier = tier;
    const [[starts]] = shard.rows('SELECT starts FROM tiers WHERE tier = ?', [tier]) as [[Uint8Array]];
    this.#starts = unpacked(Uint32Array, starts);
  }

  get passages(): number {
    return this.#starts.length - 1;
  }

  /** Of one passage, or else of all, in positions. */
  lengthOf(passage?: number): number {
    return (this.#starts[(passage ?? this.passages - 1) + 1] as number) - (this.#starts[passage ?? 0] as number);
  }

  /** The words that start with a character, in lists with a space on both sides of each. */
  listsFrom(initial: string): string[] {
    return this.#rowsFor(fragmentOf(initial, true)).map(([, list]) => list);
  }

  has(word: string, prefix: boolean): boolean {
    return this.#find(fragmentOf(word, prefix)).length > 0;
  }

  /**
   * Returns a function that counts the words that hold a fragment. One that may start within a word takes every list,
   * read once for all calls, and gives undefined if it is in more than `most` words.
   */
  fragmentCounter(most: number): (fragment: string) => Counts | undefined {
    let all: Row[] | undefined;
    return (fragment) => {
      if (fragment.startsWith(' ')) return this.#countAll(this.#find(fragment));
      const found = wordsHolding((all ??= this.#rowsBetween(0, Number.MAX_SAFE_INTEGER)), fragment);
      return sumOf(found, ({ places }) => places.length) > most ? undefined : this.#countAll(found);
    };
  }

  matching({ words, prefix }: Term): Counts {
    const fragments = words.map((word, index) => fragmentOf(word, prefix && index === words.length - 1));
    if (fragments.length === 1) return this.#countAll(this.#find(fragments[0] as string));
    const found: Found[][] = [];
    for (const fragment of fragments) {
      found.push(this.#find(fragment));
      if (found.at(-1)?.length === 0) return new Map();
    }
    // A bit for each position where the phrase so far ends.
    let ends: Uint8Array | undefined;
    for (const words of found.slice(0, -1)) {
      const next = new Uint8Array((this.#starts[this.passages] as number) / 8 + 1);
      let isAny = false;
      this.#eachAfter(ends, words, (position) => {
        (next[position >>> 3] as number) |= 1 << (position & 7);
        isAny = true;
      });
      if (!isAny) return new Map();
      ends = next;
    }
    return this.#count((visit) => this.#eachAfter(ends, found.at(-1) as Found[], visit));
  }

  #rowsBetween(firstHead: number, lastHead: number): Row[] {
    const sql = 'SELECT id, list, offsets FROM words WHERE tier = ? AND head BETWEEN ? AND ?';
    return this.#shard.rows<Row>(sql, [this.#tier, firstHead, lastHead]);
  }

  /** For a fragment that starts a word. */
  #rowsFor(fragment: string): Row[] {
    const head = headOf(fragment.trim());
    const isInitial = fragment.length === 2; // and so the start of any word
    return this.#rowsBetween(head, head + (isInitial ? HEADS_PER_INITIAL - 1 : 0));
  }

  #find(fragment: string): Found[] {
    return wordsHolding(this.#rowsFor(fragment), fragment);
  }

  #countAll(found: Found[]): Counts {
    return this.#count((visit) => this.#eachPosition(found, visit));
  }

  #eachPosition(found: Found[], visit: (position: number) => void): void {
    for (const { id, offsets, places } of found) {
      const [[gaps]] = this.#shard.rows('SELECT gaps FROM positions WHERE id = ?', [id]) as [[Uint8Array]];
      for (const place of places) readGaps(gaps, offsets[place] as number, offsets[place + 1] as number, visit);
    }
  }

  /** The positions of whole words that follow one of `ends`, if it is given. */
  #eachAfter(ends: Uint8Array | undefined, found: Found[], visit: (position: number) => void): void {
    this.#eachPosition(found, (position) => {
      const before = position - STEP;
      if (ends ? (ends[before >>> 3] as number) & (1 << (before & 7)) : position % STEP === 0) visit(position);
    });
  }

  #count(each: (visit: (position: number) => void) => void): Counts {
    const starts = this.#starts;
    const counts = new Uint32Array(this.passages);
    let passage = 0;
    each((position) => {
      if (position < (starts[passage] as number) || position >= (starts[passage + 1] as number)) {
        passage = 0;
        for (let after = counts.length; after - passage > 1;) {
          const middle = (passage + after) >>> 1;
          if ((starts[middle] as number) <= position) passage = middle;
          else after = middle;
        }
      }
      (counts[passage] as number)++;
    });
    const found: Counts = new Map();
    for (let own = 0; own < counts.length; own++) if (counts[own]) found.set(own, counts[own] as number);
    return found;
  }
}
