import type { Random } from './random';

const BASE_62 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const TIME_RANGE = 2 ** 48;

/** The 48 bits of time wrap, as OpenCode's do, so ids from before and after 2026-08-14 sort the wrong way round. */
export function newId(random: Random, prefix: 'ses' | 'msg' | 'prt' | 'evt', time: number, counter = 1): string {
  const ascending = (time % 2 ** 36) * 4096 + counter;
  const stamp = prefix === 'ses' ? TIME_RANGE - 1 - ascending : ascending;
  return `${prefix}_${stamp.toString(16).padStart(12, '0')}${random.characters(BASE_62, 14)}`;
}

export function newCallId(random: Random): string {
  return `call_${random.characters(BASE_62, 24)}`;
}
