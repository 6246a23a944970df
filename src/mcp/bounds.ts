// Fits an answer into what an agent can afford to read, and says how to get the rest.
import { type Fields, isFields, list } from '../opencode/json-values';
import { clip } from '../shared/format';

/** OpenCode cuts a tool's output at 50 kB, which would leave broken JSON. */
export const MOST_BYTES = 32_000;
/** No more than this could ever fit, so no more is read. */
export const MOST_ITEMS = 500;
/** Rather than send a shorter page than this, its contents are cut. */
const LEAST_ITEMS = 5;

interface Cut {
  characters: number;
  items: number;
}

const CUTS: Cut[] = [
  { characters: Infinity, items: Infinity },
  { characters: 24_000, items: 200 },
  { characters: 4000, items: 50 },
  { characters: 1000, items: 20 },
  { characters: 300, items: 5 },
  { characters: 100, items: 2 },
];

export interface Paging {
  /** The answer's lists, which already start at `offset`. */
  pages: string[];
  offset: number;
  limit: number;
  /** The length of the whole list, where it is known. */
  total?: number;
  /** There is no next page, only a higher limit. */
  isRanked?: boolean;
  /** Drops what only the items beyond the page need. */
  trim?: (page: Fields) => Fields;
}

function shrink(value: unknown, cut: Cut): unknown {
  if (typeof value === 'string') return clip(value, cut.characters);
  if (Array.isArray(value)) return value.slice(0, cut.items).map((item) => shrink(item, cut));
  if (!isFields(value)) return value;
  const fields = Object.entries(value).slice(0, Math.max(cut.items, 50));
  return Object.fromEntries(fields.map(([name, item]) => [name, shrink(item, cut)]));
}

/** The largest number up to `most` that passes, or -1. */
function largest(most: number, passes: (count: number) => boolean): number {
  let [low, high] = [-1, most];
  for (let count = most; low < high; count = Math.ceil((low + high) / 2)) {
    if (passes(count)) low = count;
    else high = count - 1;
  }
  return low;
}

function wayToMore({ offset, limit, total, isRanked }: Paging, count: number, available: number): string | undefined {
  if (isRanked && count < available) return `Only the best ${count} fit. Narrow the query for others.`;
  if (isRanked) return count === limit ? 'There may be more. Raise the limit or narrow the query.' : undefined;
  if (count === available) return undefined;
  const next = offset + count;
  return `Showing ${offset + 1} to ${next}${total ? ` of ${total}` : ''}. Call again with offset ${next} for more.`;
}

export function bounded(answer: Fields, paging: Paging): Fields {
  const { pages, limit, trim = (page) => page } = paging;
  const available = Math.max(0, ...pages.map((name) => list(answer[name]).length));
  const wanted = Math.min(available, limit);
  const pageOf = (count: number, cut: Cut): Fields => {
    const page = trim({
      ...answer,
      ...Object.fromEntries(pages.map((name) => [name, list(answer[name]).slice(0, count)])),
    });
    if (cut === CUTS[0]) return page;
    return Object.fromEntries(
      Object.entries(page).map(([name, value]) => [
        name,
        pages.includes(name) ? list(value).map((item) => shrink(item, cut)) : shrink(value, cut),
      ]),
    );
  };

  for (const cut of CUTS) {
    const count = largest(wanted, (tried) => Buffer.byteLength(JSON.stringify(pageOf(tried, cut))) <= MOST_BYTES);
    if (count < Math.min(wanted, cut === CUTS.at(-1) ? 1 : LEAST_ITEMS)) continue;
    const notes = [
      wayToMore(paging, count, available),
      cut !== CUTS[0] &&
        `Texts were cut at ${cut.characters} characters and inner lists at ${cut.items} items. Ask for less at a time; the session-lens command cuts nothing.`,
    ];
    return { ...pageOf(count, cut), more: notes.filter(Boolean).join(' ') || undefined };
  }
  throw new Error('The answer is too large to send. The session-lens command can print it.');
}
