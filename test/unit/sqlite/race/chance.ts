import { randomInt } from 'node:crypto';

export const anyOf = <const Item>(...items: Item[]) => items[randomInt(items.length)] as Item;

export const oneIn = (count: number) => randomInt(count) === 0;

/** Blocks the thread, as neither a query nor a writer's loop can await. */
export function pause(milliseconds: number) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}
