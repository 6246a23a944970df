export interface BlameScore {
  /** Lines that blame gave to a session. */
  claimed: number;
  /** Claimed lines that it gave to the session that wrote them. */
  right: number;
  /** Non-blank lines that agents wrote. */
  written: number;
  /** `right` out of `claimed`. */
  precision: number;
  /** `right` out of `written`, so a claim for the wrong session does not count. */
  recall: number;
  mistakes: string[];
}

export interface AuthoredLine {
  text: string;
  /** A session id; null for a person or a command. */
  author: string | null;
}

export class Scorer {
  readonly #counts = { claimed: 0, right: 0, written: 0 };
  readonly #mistakes: string[] = [];

  add(file: string, truth: AuthoredLine[], claims: { sessionId: string | null }[]): void {
    if (claims.length !== truth.length) throw new Error(`${file} has ${truth.length} lines, not ${claims.length}`);
    truth.forEach(({ text, author }, index) => {
      const claim = claims[index]!.sessionId;
      const writer = text.trim() ? author : null;
      if (writer) this.#counts.written++;
      if (claim) this.#counts.claimed++;
      if (claim && claim === writer) this.#counts.right++;
      if (claim !== writer) this.#mistakes.push(`${file}:${index + 1} is by ${writer}, not ${claim}: ${text}`);
    });
  }

  get score(): BlameScore {
    const { claimed, right, written } = this.#counts;
    return { ...this.#counts, precision: right / claimed, recall: right / written, mistakes: this.#mistakes };
  }
}
