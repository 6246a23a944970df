import * as vscode from 'vscode';
import { groupBy } from '../../shared/collections';
import { formatAge } from '../../shared/format';
import type { SessionLink } from '../../shared/links';
import { fileName } from '../../shared/paths';
import type { Hit } from '../../queries/search/hits';
import { asLabel } from '../text';
import { type Found, HIT_ICONS, iconOf, linkTo, MEANING_ICON, type Search } from './run-search';

/** Each row does one of these when chosen, or nothing if it only informs. */
export interface Row extends vscode.QuickPickItem {
  open?: SessionLink;
  /** Replaces what is typed. */
  type?: Search;
  showAll?: boolean;
  enableMeaning?: boolean;
}

export const REMOVE_BUTTON = { iconPath: new vscode.ThemeIcon('close'), tooltip: 'Remove' };
const MODE_NAMES = { words: '', exact: 'exact text', regex: 'regular expression' };
/** Starts with a zero-width space, or the editor would trim it and then highlight the wrong letters. */
const INDENT = '\u200b\u2003\u2002';

export function row(icon: string, label: string, rest: Partial<Row> = {}): Row {
  return { label: `$(${icon}) ${asLabel(label, 300)}`, alwaysShow: true, ...rest };
}

export function separator(label: string = ''): Row {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

export function rememberedRows(title: string, icon: string, searches: Search[]): Row[] {
  const rows = searches.map((search) =>
    row(icon, search.query, { type: search, description: MODE_NAMES[search.mode], buttons: [REMOVE_BUTTON] }),
  );
  return [separator(title), ...rows];
}

/** A row for each session, which opens its best hit, and a row for each hit beneath. */
function sessionRows(hits: Hit[], pattern: Found['pattern']): Row[] {
  return [...groupBy(hits, ({ sessionId }) => sessionId).values()].flatMap((own) => {
    const { title, directory, time } = own[0] as Hit;
    const inside = own.filter(({ kind }) => kind !== 'title');
    const description = asLabel(`${fileName(directory)} · ${formatAge(time)}`);
    return [
      separator(),
      row(HIT_ICONS.title, title, { description, open: linkTo(inside[0] ?? (own[0] as Hit), pattern) }),
      ...inside.map((hit): Row => {
        const { label, ...rest } = row(iconOf(hit), hit.snippet);
        return {
          ...rest,
          label: INDENT + label,
          description: asLabel(hit.tool ?? hit.kind),
          open: linkTo(hit, pattern),
        };
      }),
    ];
  });
}

/** Hits by meaning get a section of their own, so that their arrival moves none of the rows above. */
export function hitRows({ hits, pattern }: Found): Row[] {
  const byWords = hits.filter(({ similarity }) => similarity === undefined);
  const shown = new Set(byWords.map(({ sessionId }) => sessionId));
  const byMeaning = sessionRows(
    hits.filter(({ sessionId }) => !shown.has(sessionId)),
    pattern,
  );
  return [...sessionRows(byWords, pattern), ...byMeaning.map((own, at) => (at === 0 ? separator('by meaning') : own))];
}

export const OFFER_MEANING = row(MEANING_ICON, 'Search by meaning too…', {
  description: 'With a small model that runs on this machine',
  enableMeaning: true,
});

export function noMatchRows({ query, mode }: Search, { suggestion, hits }: Found): Row[] {
  return [
    ...(suggestion
      ? [row('lightbulb', `Search for "${suggestion}" instead`, { type: { query: suggestion, mode } })]
      : []),
    ...(mode === 'words' ? [row('quote', 'Scan for the exact text', { type: { query, mode: 'exact' } })] : []),
    ...(hits.length === 0 ? [row('circle-slash', 'No matches')] : []),
  ];
}
