import type { IndexView } from '../../cache/index-view';
import { readUsage, type Request } from '../../cache/indexes/usage';
import type { Session } from '../../opencode/model';
import { entryOf } from '../../shared/collections';

export interface Account {
  session: Session;
  /** Those that count here. */
  requests: Request[];
  /** Those that count in the session they were copied from. */
  copies: Request[];
  unattributed: number;
}

const ledgers = new WeakMap<IndexView, Account[]>();

/** Every recorded request, in exactly one session's `requests`. */
export function ledgerOf(view: IndexView): Account[] {
  return entryOf(ledgers, view, () =>
    readUsage(view).map(([session, { requests, unattributed }]) => {
      const isCopy = ({ copyMark }: Request): boolean => view.isDuplicate(copyMark, session);
      const copies = requests.filter(isCopy);
      return {
        session,
        requests: copies.length > 0 ? requests.filter((request) => !isCopy(request)) : requests,
        copies,
        unattributed,
      };
    }),
  );
}
