import { fingerprint } from './checksum';
import type { Pages } from './connection';
import type { FileView } from './file-view';

/** Serves a view's pages and remembers them, to tell afterwards whether they made one consistent database. */
export class Snapshot implements Pages {
  readonly pageSize: number;
  readonly pageCount: number;
  readonly #view: FileView;
  /** NaN for a page that was served twice and differed. */
  readonly #fingerprints = new Map<number, number>();
  readonly #fromMainFile = new Set<number>();

  constructor(view: FileView) {
    this.#view = view;
    this.pageSize = view.pageSize;
    this.pageCount = view.pageCount;
  }

  serve(number: number): Uint8Array {
    const { wal } = this.#view;
    const page = this.#view.serve(number);
    const print = fingerprint(number, this.#view.words);
    this.#fingerprints.set(number, (this.#fingerprints.get(number) ?? print) === print ? print : NaN);
    if (wal && wal.positionOf(number) === undefined) this.#fromMainFile.add(number);
    return page;
  }

  /** `after` is the same files, reopened once the query has ended. */
  isConfirmedBy(after: FileView, queryFailed: boolean): boolean {
    return this.#wasUndisturbed(after) || this.#isUnchanged(after, queryFailed);
  }

  /** Whether a query that succeeded on this snapshot would give the same on a later view. */
  stillHoldsIn(later: FileView): boolean {
    // A smaller or different file may lack a page, and asking for it would count as a failed read.
    const hasThePages = later.pageSize === this.pageSize && later.pageCount >= this.pageCount;
    return hasThePages && this.#hasSamePagesAs(later) && !later.error;
  }

  /** No checkpoint can have touched what was read, so the answer was true when the read began. */
  #wasUndisturbed({ wal, newCommits }: FileView): boolean {
    if (!newCommits || wal !== this.#view.wal || newCommits.shrank) return false;
    return ![...newCommits.written].some((number) => this.#fromMainFile.has(number));
  }

  /** Every page served is still the same, so the answer was true when the read ended. */
  #isUnchanged(after: FileView, queryFailed: boolean): boolean {
    if (queryFailed && after.pageCount !== this.pageCount) return false; // an old size can itself cause an error
    if (!this.#hasSamePagesAs(after)) return false;
    if (after.error && after.walWasReplaced) return false; // the log was cut under both passes
    return Boolean(after.error) === Boolean(this.#view.error);
  }

  #hasSamePagesAs(view: FileView): boolean {
    for (const [number, print] of this.#fingerprints) {
      view.serve(number);
      if (fingerprint(number, view.words) !== print) return false;
    }
    return true;
  }
}
