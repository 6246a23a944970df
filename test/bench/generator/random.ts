/** Ascending `[probability, value]` points of a distribution, from probability 0 to just under 1. */
export type Quantiles = readonly (readonly [probability: number, value: number])[];

export type Weighted<Item> = readonly (readonly [item: Item, weight: number])[];

/** The sfc32 generator. Its period is long enough for a gigabyte of text, which a 32-bit state's is not. */
export class Random {
  readonly #state: Int32Array;

  /** Streams of one seed are independent, so that drawing from one leaves the others as they were. */
  constructor(seed: number, stream = 0) {
    this.#state = Int32Array.of(0x9e3779b9, stream, seed, 1);
    for (let round = 0; round < 16; round++) this.fraction();
  }

  fraction(): number {
    const state = this.#state;
    const b = state[1]!;
    const c = state[2]!;
    const result = (state[0]! + b + state[3]!++) | 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + result;
    return (result >>> 0) / 2 ** 32;
  }

  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }

  /** Both ends included. */
  between(least: number, most: number): number {
    return least + this.below(most - least + 1);
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.below(items.length)]!;
  }

  weighted<Item>(choices: Weighted<Item>): Item {
    let rest = this.fraction() * choices.reduce((sum, [, weight]) => sum + weight, 0);
    return choices.find(([, weight]) => (rest -= weight) < 0)![0];
  }

  /** A rank from 0, by Zipf's law with an exponent of 1.2. A larger `plateau` flattens the first ranks. */
  zipf(count: number, plateau = 2): number {
    const floor = (plateau / (count + plateau)) ** 0.2;
    const x = floor + (1 - floor) * (1 - this.fraction());
    return Math.min(count - 1, Math.floor(plateau / (x * x * x * x * x) - plateau));
  }

  /** Joins the points by power laws, since straight lines would put far too much weight near the maximum. */
  sample(quantiles: Quantiles): number {
    const probability = this.fraction();
    const above = quantiles.findIndex(([point]) => point > probability);
    if (above < 0) return quantiles.at(-1)![1];
    const [from, low] = quantiles[above - 1]!;
    const [to, high] = quantiles[above]!;
    const share = Math.log((1 - probability) / (1 - from)) / Math.log((1 - to) / (1 - from));
    return Math.round((low + 1) * ((high + 1) / (low + 1)) ** share - 1);
  }

  characters(alphabet: string, length: number): string {
    let text = '';
    while (text.length < length) text += this.pick(alphabet);
    return text;
  }

  hex(length: number): string {
    return this.characters('0123456789abcdef', length);
  }
}
