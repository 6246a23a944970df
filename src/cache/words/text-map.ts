/** Two 32-bit hashes and a value plus one. */
const SLOT = 3;
/** Moving the entries costs time, and spare slots cost memory. */
const QUICK_GROWTH_SLOTS = 2 ** 17;

/**
 * A map from texts to numbers that is faster than a `Map`, since it needs no string cut out for a lookup.
 * It knows a text by a 64-bit hash alone: two of 300,000 texts share one in about 400 million shards.
 */
export class TextMap {
  #slots = new Int32Array(1024 * SLOT);
  #mask = 1023;
  #size = 0;

  /** The number for `text` from `start` to `end`. A new text gets what `make` returns, which must not use this map. */
  numberOf(text: string, start: number, end: number, make: (text: string) => number): number {
    let [a, b] = [0x811c9dc5 | 0, end - start];
    for (let index = start; index < end; index++) {
      const code = text.charCodeAt(index);
      a = Math.imul(a ^ code, 0x01000193);
      b = Math.imul(b ^ (b >>> 15) ^ code, 0x2c1b3c6d);
    }
    const at = this.#placeOf(a, b);
    const held = this.#slots[at + 2] as number;
    if (held !== 0) return held - 1;
    const number = make(text.slice(start, end));
    this.#put(at, a, b, number + 1);
    if (++this.#size * 3 > this.#mask * 2) this.#grow();
    return number;
  }

  /** The slot with this hash, or the free one where it belongs. */
  #placeOf(a: number, b: number): number {
    const slots = this.#slots;
    for (let index = a ^ (b >>> 11); ; index++) {
      const at = (index & this.#mask) * SLOT;
      if (slots[at + 2] === 0 || (slots[at] === a && slots[at + 1] === b)) return at;
    }
  }

  #put(at: number, a: number, b: number, held: number): void {
    this.#slots[at] = a;
    this.#slots[at + 1] = b;
    this.#slots[at + 2] = held;
  }

  #grow(): void {
    const before = this.#slots;
    this.#slots = new Int32Array(before.length * (this.#mask < QUICK_GROWTH_SLOTS ? 4 : 2));
    this.#mask = this.#slots.length / SLOT - 1;
    for (let old = 0; old < before.length; old += SLOT) {
      const [a, b, held] = [before[old] as number, before[old + 1] as number, before[old + 2] as number];
      if (held !== 0) this.#put(this.#placeOf(a, b), a, b, held);
    }
  }
}
