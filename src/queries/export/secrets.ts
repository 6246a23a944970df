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
  ['Authorization header', /\b(?:Bearer|Authorization:? *Basic) +((?=[\w.~+/-]*[\d=])[\w.~+/=-]{12,})/gi],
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
    /(?:SECRET|TOKEN|PASSW(?:OR)?D|_PASS|_KEY|APIKEY)[A-Z_]{0,20}(?:=|: +)(?!process\.|os\.)([^\s"'$<{(\0]{8,})(?![^\s\0]*\()/g,
  ],
  [
    'Password or token',
    /(?:secret|token|passw(?:or)?d|api[_-]?key|access[_-]?key) *[:=] *((?=[\w+/-]*\d)[\w+/=!@#%^*-]{8,})(?![\w.(])/gi,
  ],
];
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

/** Each likely secret, and its kind. */
export async function findSecrets(value: unknown): Promise<Map<string, string>> {
  const texts: string[] = [];
  const inSecretFields: string[] = [];
  mapText(value, (text, key) => {
    texts.push(text);
    if (SECRET_FIELD.test(key)) inSecretFields.push(text);
    return text;
  });
  const content = texts.join('\n\0\n');
  const source = { content: `\n${content}`, filePath: 'history.txt', contentType: 'text' as const };
  const { messages } = await lintSource({
    source,
    options: { config: { rules: LIBRARY_RULES }, noPhysicFilePath: true },
  });
  const found = [
    ...LOOSER_PATTERNS.flatMap(([kind, pattern]) =>
      [...content.matchAll(pattern)].map(([, secret = '']) => [secret, kind]),
    ),
    ...messages.map(({ range, ruleId }) => [
      source.content.slice(...range),
      `Credential (${ruleId.replace(/.*rule-/, '')})`,
    ]),
    ...inSecretFields.map((secret) => [secret, 'Password or token']),
  ] as [string, string][];
  const secrets = new Map<string, string>();
  for (const [pieces, kind] of found.reverse()) {
    for (const secret of pieces.split('\0').map((piece) => piece.trim())) {
      if (secret.length >= SHORTEST_SECRET) secrets.set(secret, kind);
    }
  }
  return secrets;
}

/** A copy in which these secrets are masked wherever they occur, with or without what gave them away. */
export function maskEach<Value>(value: Value, secrets: Iterable<string>): { masked: Value; count: number } {
  const longestFirst = [...new Set(secrets)].sort((a, b) => b.length - a.length);
  if (longestFirst.length === 0) return { masked: value, count: 0 };
  const used = new Set<string>();
  const mask = (text: string): string =>
    longestFirst.reduce(
      (rest, secret) => (rest.includes(secret) ? (used.add(secret), rest.replaceAll(secret, MASK)) : rest),
      text,
    );
  return { masked: mapText(value, mask) as Value, count: used.size };
}

export async function maskSecrets<Value>(
  value: Value,
  known: string[] = [],
): Promise<{ masked: Value; count: number }> {
  return maskEach(value, [...known, ...(await findSecrets(value)).keys()]);
}
