// What any text that matches a regular expression must contain, in terms of the words that the index holds.
import { type AST, RegExpParser } from '@eslint-community/regexpp';
import { isAscii, isUnspaced, runsOf, wordsOf, wordsOfRun } from '../../shared/words';

/**
 * A fragment of a folded word, with a space on a side where the word must end; or all or any of several needs.
 * Needing all of none is needing nothing.
 */
export type Need = string | { all: Need[] } | { any: Need[] };

/** Shorter plain fragments are in too many words to be of use. */
const SHORTEST_FRAGMENT = 2;
const MOST_FRAGMENTS = 8;
/** Stands for whatever in a pattern is not one plain character. It is in no word, and does not end one. */
const UNKNOWN = '\uffff';
/** These combine with the character before them when the index normalises a text. */
const JOINS_PREVIOUS = /^[\p{M}\u1160-\u11ff\u3131-\u318e\uff9e-\uffdc]/u;

/** A run may be only the middle of a longer one in the text, so what its neighbours there could change is left out. */
function fragmentsOfRun(run: string): string[] {
  if (!isUnspaced(run)) return wordsOfRun(run).flatMap(({ text }) => text.split(/\p{M}+/u));
  if (JOINS_PREVIOUS.test(run)) return [];
  // The last character and its marks may combine with what follows, unless it is Chinese.
  const characters = wordsOfRun(run).map(({ text: [first = ''] }) => first);
  const settled = [...characters.join('').replace(/[^\p{sc=Han}\p{M}]?\p{M}*$/u, '')];
  return settled.length > 1 ? settled.slice(1).map((next, index) => settled[index] + next) : settled;
}

function needOfText(text: string): Need {
  const endsWord = (at: number): boolean => text.charCodeAt(at) < 0x80;
  let end = 0;
  const fragments = runsOf(text)
    .flatMap((run) => {
      const start = text.indexOf(run, end);
      end = start + run.length;
      if (!isAscii(run)) return fragmentsOfRun(run);
      return `${endsWord(start - 1) ? ' ' : ''}${run.toLowerCase()}${endsWord(end) ? ' ' : ''}`;
    })
    .filter((fragment) => fragment.trim().length >= SHORTEST_FRAGMENT || !isAscii(fragment));
  return { all: fragments.sort((a, b) => b.length - a.length).slice(0, MOST_FRAGMENTS) };
}

function needOfElement(element: AST.Element): Need {
  if (element.type === 'Quantifier' && element.min > 0) return needOfElement(element.element);
  if (element.type === 'Group' || element.type === 'CapturingGroup') return needOfAlternatives(element.alternatives);
  return { all: [] };
}

function needOfAlternatives(alternatives: AST.Alternative[]): Need {
  return {
    any: alternatives.map(({ elements }) => {
      const literal = elements.map((own) => (own.type === 'Character' ? String.fromCodePoint(own.value) : UNKNOWN));
      return { all: [needOfText(literal.join('')), ...elements.map(needOfElement)] };
    }),
  };
}

export function needOf({ source, flags }: { source: string; flags: string }): Need {
  const pattern = new RegExpParser().parsePattern(source, 0, source.length, { unicode: flags.includes('u') });
  return needOfAlternatives(pattern.alternatives);
}

/** The things that meet a need, given those that hold each fragment. Undefined, in and out, stands for all of them. */
export function meeting<Item>(need: Need, holding: (fragment: string) => Set<Item> | undefined): Set<Item> | undefined {
  if (typeof need === 'string') return holding(need);
  if ('any' in need) {
    const sets = need.any.map((own) => meeting(own, holding));
    return sets.every((set) => set !== undefined) ? new Set(sets.flatMap((set) => [...set])) : undefined;
  }
  return need.all.reduce<Set<Item> | undefined>((kept, own) => {
    const found = kept?.size === 0 ? undefined : meeting(own, holding);
    return kept && found ? new Set([...kept].filter((item) => found.has(item))) : (kept ?? found);
  }, undefined);
}

export function mayMatch(text: string, need: Need): boolean {
  const words = ['', ...wordsOf(text).map((word) => word.text), ''].join(' ');
  return meeting(need, (fragment) => new Set(words.includes(fragment) ? [text] : []))?.size !== 0;
}
