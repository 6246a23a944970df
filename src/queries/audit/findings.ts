import { withoutEscapes } from '../../opencode/content';
import { leaves } from '../../opencode/json-values';
import type { Message, Session } from '../../opencode/model';
import type { Finding } from '../../shared/audit-report';
import { plural } from '../../shared/format';

/** What an issuer puts before every key of a kind, and so gives nothing away. */
const ISSUER_PREFIX =
  /^(?:sk-(?:ant-|proj-|or-)?|[sr]k_(?:live|test)_|AIza|AKIA|ASIA|gh[pousr]_|github_pat_|glpat-|hf_|npm_|xox[a-z]-|eyJ)/;

/** Where each secret, given with its kind, first appears in a session. `undefined` stands for the title. */
export function findingsIn(
  session: Session,
  messages: Message[],
  secrets: Map<string, string>,
): [Finding, Message | undefined][] {
  if (secrets.size === 0) return [];
  const textOf = (value: unknown): string => withoutEscapes(leaves(value).join('\n'));
  const places = [
    // A fork's own words come first, so that a secret that it repeats is not put down to its source alone.
    ...[...messages.filter(({ inherited }) => !inherited), ...messages.filter(({ inherited }) => inherited)].flatMap(
      (message) => [...message.parts, message.error].map((value, part) => ({ message, part, text: textOf(value) })),
    ),
    { message: undefined, part: undefined, text: session.title },
  ];
  const found: [Finding, Message | undefined][] = [];
  // Longest first, and each taken out once found: a key inside a longer match is the same finding.
  for (const [secret, kind] of [...secrets].sort(([a], [b]) => b.length - a.length)) {
    const holding = places.filter(({ text }) => text.includes(secret));
    for (const place of holding) place.text = place.text.replaceAll(secret, '');
    if (!holding[0]) continue;
    const { message, part } = holding[0];
    const masked = `${ISSUER_PREFIX.exec(secret)?.[0] ?? ''}•••••• (${plural(secret.length, 'character')})`;
    const place = {
      sessionId: session.id,
      messageId: message?.id,
      part,
      time: message?.createdAt ?? session.createdAt,
    };
    found.push([{ kind, masked, occurrences: holding.length, ...place }, message]);
  }
  return found;
}
