// Finds likely secrets in text that is about to leave the editor.
import { lintSource } from '@secretlint/core';
import { secretLintProfiler } from '@secretlint/profiler';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { withoutEscapes } from '../../opencode/content';
import { isFields } from '../../opencode/json-values';
import { MASK } from '../../shared/labels';

// It would keep every timing and search them all on each check, so a server would get slower with every call.
secretLintProfiler.mark = () => {};

const SHORTEST_SECRET = 6;
/** Longer letters, or letters that change case more often, are taken to be random. */
const WORDS = { longest: 19, lettersEach: 3 };

/** History must not switch the check off with a comment, and the GCP rule reads files. */
const LIBRARY_RULES = rules
  .filter(({ meta }) => !/filter-comments|gcp/.test(meta.id))
  .map((rule) => ({ id: rule.meta.id, rule }));

/** What secretlint leaves alone, to spare a repository false alarms. Here a miss costs more. Group 1 is the secret. */
const LOOSER_PATTERNS: [kind: string, RegExp][] = [
  [
    'API key',
    /(?:\b|\\[nrt])(sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|AIza[\w-]{30,}|(?:AKIA|ASIA)[A-Z0-9]{16}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|hf_[A-Za-z0-9]{30,}|xox[a-z]-[\w-]{10,})/g,
  ],
  ['JSON web token', /(?:\b|\\[nrt])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})/g],
  ['Private key', /(-----BEGIN [A-Z ]*PRIVATE KEY-----[^]{0,10000}?(?:-----END [A-Z ]*PRIVATE KEY-----|(?=\0)|$))/g],
  [
    'Authorization header',
    /\b(?:Bearer|Authorization\\?["']? *[:=]? *\\?["']?(?:Basic|Token|Api-?Key|Bot)) +((?=[\w.~+/-]*[\d=])[\w.~+/=-]{12,})/gi,
  ],
  ['Password in an address', /:\/\/[^\s:/@\0]{0,100}:([^\s@/$\0]{3,200})@/g],
  [
    'Password or token',
    /(?:secret|token|passw(?:or)?d|api[_-]?key|access[_-]?key|private[_-]?key)(?:[_-]?key)?\\?["']? *[:=] *\\?["']([^\s"'$<{\0]{8,}?)\\?["']/gi,
  ],
  [
    'Password or token in a command',
    /--[\w-]{0,20}(?:secret|token|password|api-key) +["']?((?=[^\s\0]*\d)[^\s"'$<{\0-][^\s"'\0]{7,})/gi,
  ],
  [
    'Environment variable',
    /(?:SECRET|TOKEN|PASSW(?:OR)?D|PASSPHRASE|_PASS(?![A-Z])|_KEY|APIKEY)[A-Z_]{0,20}\\?["']? *[:=] *\\?["'](?![\s$<{])((?<=")[^"\n\0]{8,2000}?(?=\\?")|(?<=')[^'\n\0]{8,2000}?(?=\\?'))/g,
  ],
  [
    'Environment variable',
    /(?:SECRET|TOKEN|PASSW(?:OR)?D|_PASS|_KEY|APIKEY)[A-Z_]{0,20}(?:=|: +)(?!process\.|os\.)([^\s"'$<{(\0]{8,})(?![^\s\0]*\()/g,
  ],
  [
    'Password or token',
    /(?:secret|token|passw(?:or)?d|api[_-]?key|access[_-]?key) *[:=] *((?=[\w+/-]*\d)[\w+/=!@#%^*-]{8,})(?![\w.(])/gi,
  ],
];
/** Every pattern that knows a secret by what stands beside it needs one of these. */
const GIVEAWAY = /secret|token|pass|key|bearer|authorization|:\/\//i;
const SECRET_FIELD = /(?:secret|token|passw(?:or)?d|api[_-]?key|authorization)$/i;

/** The model's own words, which a secret such as "assistant" must not blank out. In a tool's input, any field is text. */
const STRUCTURE = new Set(['type', 'role', 'kind', 'status', 'action', 'layout', 'onlyIn', 'dataUrl']);

/** Changes the text in a value. Colour codes go first, since they can split a secret or hide its start. */
function mapText(
  value: unknown,
  change: (text: string, key: string) => string,
  key: string = '',
  isInput: boolean = false,
): unknown {
  if (typeof value === 'string') return !isInput && STRUCTURE.has(key) ? value : change(withoutEscapes(value), key);
  if (Array.isArray(value)) return value.map((item) => mapText(item, change, key, isInput));
  if (!isFields(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, mapText(item, change, name, isInput || key === 'input')]),
  );
}

type Found = [secret: string, kind: string];

function gather(value: unknown, isWanted: (text: string) => boolean): { content: string; found: Found[] } {
  const texts: string[] = [];
  const inFields: Found[] = [];
  mapText(value, (text, key) => {
    if (isWanted(text)) texts.push(text);
    if (SECRET_FIELD.test(key)) inFields.push([text, 'Password or token']);
    return text;
  });
  const content = texts.join('\n\0\n');
  const matched = LOOSER_PATTERNS.flatMap(([kind, pattern]) =>
    [...content.matchAll(pattern)].map(([, secret = '']): Found => [secret, kind]),
  );
  return { content, found: [...matched, ...inFields] };
}

/** The first kind given for a secret stands. */
function bySecret(found: Found[]): Map<string, string> {
  const secrets = new Map<string, string>();
  for (const [pieces, kind] of found.toReversed()) {
    for (const secret of pieces.split('\0').map((piece) => piece.trim())) {
      if (secret.length >= SHORTEST_SECRET) secrets.set(secret, kind);
    }
  }
  return secrets;
}

/** Each likely secret, and its kind. */
export async function findSecrets(value: unknown): Promise<Map<string, string>> {
  const { content, found } = gather(value, () => true);
  const source = { content: `\n${content}`, filePath: 'history.txt', contentType: 'text' as const };
  const { messages } = await lintSource({
    source,
    options: { config: { rules: LIBRARY_RULES }, noPhysicFilePath: true },
  });
  const byLibrary = messages.map(({ range, ruleId }): Found => [
    source.content.slice(...range),
    `Credential (${ruleId.replace(/.*rule-/, '')})`,
  ]);
  return bySecret([...found, ...byLibrary]);
}

/** A quicker pass, for the secrets that would not be recognised in another place. */
export function findLabelledSecrets(value: unknown): string[] {
  return [...bySecret(gather(value, (text) => GIVEAWAY.test(text)).found).keys()];
}

/** Such as `postgres` or `CacheKeyType`, which elsewhere mean something else. */
function isWordLike(secret: string): boolean {
  if (secret.length > WORDS.longest || !/^[a-z]+(?:[ _.-][a-z]+)*[,;)]?$/i.test(secret)) return false;
  return secret.length / (secret.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.length ?? 1) >= WORDS.lettersEach;
}

const PLACING_PATTERNS = LOOSER_PATTERNS.map(([, pattern]) => new RegExp(pattern, `${pattern.flags}d`));

function maskWhereMatched(text: string, words: Set<string>, used: Set<string>): string {
  let rest = text;
  for (const pattern of PLACING_PATTERNS) {
    for (const { 1: secret = '', indices } of [...rest.matchAll(pattern)].reverse()) {
      const place = indices?.[1];
      if (!place || !words.has(secret.trim())) continue;
      used.add(secret.trim());
      rest = rest.slice(0, place[0]) + MASK + rest.slice(place[1]);
    }
  }
  return rest;
}

/**
 * A copy in which secrets are masked wherever they occur, with or without what gave them away.
 * One that is a plain word is masked only where it was given away, unless it is `certain`.
 */
export function maskEach<Value>(
  value: Value,
  likely: Iterable<string>,
  certain: Iterable<string> = [],
): { masked: Value; count: number } {
  const found = [...new Set(likely)];
  const words = found.filter(isWordLike);
  const spread = new Set([...certain, ...found.filter((secret) => !isWordLike(secret))]);
  if (spread.size + words.length === 0) return { masked: value, count: 0 };
  const longestFirst = [...spread].sort((a, b) => b.length - a.length);
  const wordSet = new Set(words);
  const used = new Set<string>();
  const mask = (text: string, key: string): string => {
    if (SECRET_FIELD.test(key) && wordSet.has(text.trim())) return (used.add(text.trim()), MASK);
    const masked = longestFirst.reduce(
      (rest, secret) => (rest.includes(secret) ? (used.add(secret), rest.replaceAll(secret, MASK)) : rest),
      text,
    );
    return words.some((word) => masked.includes(word)) ? maskWhereMatched(masked, wordSet, used) : masked;
  };
  return { masked: mapText(value, mask) as Value, count: used.size };
}

/** `certain` secrets come from where OpenCode stores them, and `likely` ones from other text. */
export async function maskSecrets<Value>(
  value: Value,
  certain: string[] = [],
  likely: string[] = [],
): Promise<{ masked: Value; count: number }> {
  return maskEach(value, [...likely, ...(await findSecrets(value)).keys()], certain);
}
