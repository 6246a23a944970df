import type { Range } from './matching';

const WINDOW_CHARACTERS = 140;
const RANGES_TRIED = 50;

/** The match that starts the stretch with the most different matches. `ranges` are sorted and apart. */
export function densestRange(text: string, ranges: Range[]): Range | undefined {
  const near = ([from]: Range): Range[] =>
    ranges.filter(([start]) => start >= from && start < from + WINDOW_CHARACTERS);
  const variety = (range: Range): number =>
    new Set(near(range).map(([start, end]) => text.slice(start, end).toLowerCase())).size;
  const tried = ranges.slice(0, RANGES_TRIED);
  const varieties = tried.map(variety);
  return tried[varieties.indexOf(Math.max(...varieties))];
}
