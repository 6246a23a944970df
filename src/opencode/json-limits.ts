/** JSON.parse takes any depth, but printing a value or sending it to another thread overflows the stack. */
const MAX_DEPTH = 200;
/** A parsed item can take fifty times the memory of its text. */
const MAX_ITEMS = 1_000_000;

/** Counting brackets, those in strings too, clears most rows much faster than following them. */
function isPlainlySmall(json: string): boolean {
  let count = 0;
  for (const bracket of '{[') {
    for (let at = 0; (at = json.indexOf(bracket, at) + 1);) if (++count > MAX_DEPTH) return false;
  }
  return json.length <= MAX_ITEMS;
}

function closingQuote(json: string, opening: number): number {
  for (let at = opening; (at = json.indexOf('"', at + 1)) >= 0;) {
    let backslashes = 0;
    while (json[at - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return json.length;
}

/** Puts a note in place of each list or object past a limit, so that the rest of a row, with its cost, still counts. */
export function withinLimits(json: string): string {
  if (isPlainlySmall(json)) return json;
  const open: { start: number; items: number }[] = [];
  const cuts: { start: number; end: number; note: string }[] = [];
  let depth = 0;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    const current = open[depth - 1];
    if (character === '"') {
      at = closingQuote(json, at);
    } else if (character === '{' || character === '[') {
      if (depth++ <= MAX_DEPTH) open.push({ start: at, items: 1 });
    } else if (character === ',') {
      if (current) current.items++;
    } else if (character === '}' || character === ']') {
      if (--depth < 0) return '';
      if (!current) continue;
      open.pop();
      const note = depth === MAX_DEPTH ? 'nested too deeply' : current.items > MAX_ITEMS && 'too many items';
      if (!note) continue;
      while ((cuts.at(-1)?.start ?? -1) > current.start) cuts.pop();
      cuts.push({ start: current.start, end: at + 1, note });
    }
  }
  if (depth > 0) return ''; // not JSON, and dear to find that out by parsing
  const kept = cuts.map(({ start, note }, index) => `${json.slice(cuts[index - 1]?.end, start)}"(${note})"`);
  return kept.join('') + json.slice(cuts.at(-1)?.end);
}
