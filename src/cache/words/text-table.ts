export const HASH_SEED = 0x811c9dc5 | 0;

/** One step of FNV-1a. */
export function hashWith(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

/** `array`, or a larger copy if it has no room for `length` items. */
export function withRoom<Numbers extends Int32Array | Uint16Array>(array: Numbers, length: number): Numbers {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => Numbers)(length * 2);
  larger.set(array);
  return larger;
}

/** Numbers distinct texts from 0. Unlike a `Map`, it needs no string cut out for each lookup. */
export class TextTable {
  size = 0;
  /** Pairs of a hash and a number plus one; at most half are in use. */
  #slots = new Int32Array(2048);
  /** Where each text starts in `#codes`. */
  #starts = new Int32Array(1024);
  #codes = new Uint16Array(4096);

  /** The number of `text` from `start` to `end`, whose hash is given. A new one gets the next number. */
  numberOf(text: string, start: number, end: number, hash: number): number {
    const slots = this.#slots;
    let slot = firstSlot(slots, hash);
    for (let held; (held = slots[slot + 1] as number); slot = (slot + 2) & (slots.length - 1)) {
      if (slots[slot] === hash && this.#holds(held - 1, text, start, end)) return held - 1;
    }
    return this.#add(slot, text, start, end, hash);
  }

  #holds(number: number, text: string, start: number, end: number): boolean {
    const codes = this.#codes;
    let at = this.#starts[number] as number;
    if (this.#starts[number + 1] !== at + end - start) return false;
    for (let index = start; index < end; index++) if (codes[at++] !== text.charCodeAt(index)) return false;
    return true;
  }

  #add(slot: number, text: string, start: number, end: number, hash: number): number {
    let at = this.#starts[this.size] as number;
    const codes = (this.#codes = withRoom(this.#codes, at + end - start));
    for (let index = start; index < end; index++) codes[at++] = text.charCodeAt(index);
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = ++this.size;
    (this.#starts = withRoom(this.#starts, this.size + 1))[this.size] = at;
    if (this.size * 4 > this.#slots.length) this.#spread();
    return this.size - 1;
  }

  #spread(): void {
    const before = this.#slots;
    const slots = (this.#slots = new Int32Array(before.length * 4));
    for (let old = 0; old < before.length; old += 2) {
      if (before[old + 1] === 0) continue;
      let slot = firstSlot(slots, before[old] as number);
      while (slots[slot + 1] !== 0) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = before[old] as number;
      slots[slot + 1] = before[old + 1] as number;
    }
  }
}

function firstSlot(slots: Int32Array, hash: number): number {
  return ((hash ^ (hash >>> 15)) << 1) & (slots.length - 1);
}
