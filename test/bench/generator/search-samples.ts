import { FIRST_SUBJECT_RANK, WORDS } from './vocabulary';

const SAMPLES = 10;
const RARE_RANK = 100_000;

export interface SearchSamples {
  rareWords: string[];
  commonWords: string[];
  phrases: string[];
  identifiers: string[];
}

/** Things to search for, taken from prompts so that each is sure to be found. */
export function searchSamples(prompts: string[]): SearchSamples {
  const ranks = new Map(WORDS.map((word, rank) => [word, rank]));
  const rankOf = (word: string) => ranks.get(word) ?? -1;
  const text = prompts.join('\n');
  const distinct = (pattern: RegExp) => [...new Set(text.match(pattern))];
  const subjectWords = distinct(/(?<= )[a-z]+(?= )/g).filter((word) => rankOf(word) >= FIRST_SUBJECT_RANK);
  const phrases = distinct(/(?<= )[a-z]+ [a-z]+(?= )/g).filter((phrase) =>
    phrase.split(' ').every((word) => rankOf(word) >= FIRST_SUBJECT_RANK),
  );
  return {
    rareWords: spread(subjectWords.filter((word) => rankOf(word) >= RARE_RANK)),
    commonWords: subjectWords.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, SAMPLES),
    phrases: spread(phrases),
    identifiers: spread(distinct(/(?<=`)[a-z]+(?:[A-Z_][a-z]+)+(?=`)/g)),
  };
}

/** From the whole year, so that a search cannot find them all in one shard. */
function spread(items: string[]): string[] {
  const stride = Math.ceil(items.length / SAMPLES);
  return items.filter((_, index) => index % stride === 0);
}
