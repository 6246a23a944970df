// A configuration can hold a key anywhere, so only what is known to be harmless is shown.
import { MASK } from '../../shared/labels';
import { isFields } from '../json-values';

/** OpenCode fills these in from elsewhere, so they are not the secret itself. */
const REFERENCE = /^(?:Bearer )?\{(?:env|file):[^{}]+\}$/;
const SECRET_NAME = /key|secret|token|pass|auth|cookie|credential|refresh|access/i;
/** What stands beside a secret, such as `oauth.scope` or `AUTH_MODE`. */
const HARMLESS_NAME = /(?:scopes?|expires(?:_?at)?|type|mode|method|region|max_?\w*tokens)$/i;
const RANDOM = /^(?=.*\d)(?=.*[a-z])[\w+=]{16,}$/i;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** A key in base 64 can start with a slash too. */
const PATH = /^(?!(?=.*\d)(?=.*[A-Z])[A-Za-z\d+/=]{40,}$)(?:[~./]|[A-Za-z]:[\\/])/;
/** An unescaped password can hold `/`, `?` or `@`, so after a colon that starts no port it runs to the last `@`. */
const ADDRESS = /^([\w+.-]+:\/\/)(?:([^/?#:{]*:(?!\d+[/?#]).*|[^/?#]*)@)?([\w.:[\]{}-]*)((?:\/[^?#]*)?)(?:[?#](.*))?$/s;
const PLAIN_SEGMENT = /^(?:[@a-z._-]{0,24}|v\d+\w{0,6})$/;
const FLAG = /^(?:-[a-zA-Z]|--[a-z][a-z-]*)$/;
/** Programs whose first argument says what really runs. */
const LAUNCHER = /(?:^|[\\/])(?:npx|bunx|pnpx|uvx|node|bun|python3?)(?:\.\w+)?$/i;
const SHORTEST_SECRET = 8;

/** Gives values in a form that is safe to show, and remembers the secrets that it hid, to mask them elsewhere too. */
export class Redactor {
  /** Each with the name of the file that holds it. */
  readonly secrets = new Map<string, string>();
  /** The file being read. */
  origin = '';

  /** Ordinary values such as "production" are hidden too, but must not be blanked out of transcripts. */
  hide(value: string, name: string = ''): string {
    if (REFERENCE.test(value)) return value;
    const bare = value.replace(/^(?:Bearer|Basic|Token) +/i, '').trim();
    if (bare.includes('://')) {
      this.address(bare);
    } else if (bare.length >= SHORTEST_SECRET && !PATH.test(bare)) {
      if ((SECRET_NAME.test(name) && !HARMLESS_NAME.test(name)) || RANDOM.test(bare))
        this.secrets.set(bare, this.origin);
    }
    return MASK;
  }

  /** Every setting by its dotted name. Numbers can be secret too, such as a PIN in the environment. */
  settings(value: unknown, name: string = ''): string[] {
    if (isFields(value) || Array.isArray(value))
      return Object.entries(value).flatMap(([key, inner]) => this.settings(inner, name ? `${name}.${key}` : key));
    if (typeof value === 'boolean') return [`${name}=${value}`];
    return typeof value === 'string' || typeof value === 'number' ? [`${name}=${this.hide(String(value), name)}`] : [];
  }

  /** Not `URL`, which refuses the addresses that have a reference in them. Some services put the key in the path. */
  address(address: string): string {
    const [, scheme, user, host, path = '', query] = ADDRESS.exec(address) ?? [];
    const hide = (piece: string, name?: string): string => this.hide(piece.replaceAll('://', ''), name);
    if (!scheme) return hide(address);
    if (user) hide(user.slice(user.indexOf(':') + 1), user.includes(':') ? 'password' : '');
    const segments = path
      .split('/')
      .map((segment) => (PLAIN_SEGMENT.test(segment) ? segment : hide(segment, UUID.test(segment) ? 'key' : '')));
    const parameters = query?.split('&').map((pair) => {
      const [, name, value] = /^([\w.-]+)=([^=].*)$/s.exec(pair) ?? [];
      return name && value ? `${name}=${hide(value, name)}` : hide(pair);
    });
    return `${scheme}${user ? `${MASK}@` : ''}${host}${segments.join('/')}${parameters ? `?${parameters.join('&')}` : ''}`;
  }

  /** A package name, a path or an address. */
  source(source: string): string {
    return /(?<!^file):\/\//.test(source) ? this.address(source.replace(/^@?[\w./-]+@(?=[\w+]+:\/\/)/, '')) : source;
  }

  /** Keeps the program, what it launches and the names of flags. */
  command(given: string[]): string {
    // One item can be a whole command line.
    const words = given.flatMap((word) => (/\s--?[a-z]/i.test(word) ? word.trim().split(/\s+/) : word));
    const launched = LAUNCHER.test(words[0] ?? '')
      ? words.findIndex((word, at) => at > 0 && !/^(-y|--yes|-m)$/.test(word))
      : 0;
    const shown = words.map((word, at) => {
      const [, name, value] = /^(--?[a-z][a-z_-]*|[A-Z][A-Z\d_]*)=([^=].*)$/s.exec(word) ?? [];
      if (name && value) return `${name}=${this.hide(value, name)}`;
      if (FLAG.test(word)) return word;
      if (/^[\w+.-]+:\/\//.test(word)) return this.address(word);
      if (at === 0 || (at === launched && !word.startsWith('-'))) return word;
      const flag = words[at - 1]?.match(/^-[^=]+$/)?.[0];
      const [, header = flag, content = word] = /^([\w-]+): *(.+)$/s.exec(word) ?? [];
      return this.hide(content, header);
    });
    return shown.join(' ');
  }
}
