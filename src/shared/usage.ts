// Sums and labels that must read the same in every view of cost.
import { formatCost, plural } from './format';

export interface Tokens {
  input: number;
  output: number;
  reasoning: number;
  cacheRead: number;
  cacheWrite: number;
}

export const TOKEN_KINDS = [
  ['input', 'Input'],
  ['output', 'Output'],
  ['reasoning', 'Reasoning'],
  ['cacheRead', 'Cache read'],
  ['cacheWrite', 'Cache write'],
] as const;

/** All that the model was given. */
export function contextOf({ input, cacheRead, cacheWrite }: Tokens): number {
  return input + cacheRead + cacheWrite;
}

export function tokensOf(tokens: Tokens): number {
  return contextOf(tokens) + tokens.output + tokens.reasoning;
}

export function cacheHitRate(tokens: Tokens): number {
  return tokens.cacheRead / contextOf(tokens) || 0;
}

/** The estimate for requests that recorded nothing: never "$0" for a model that has no price. */
export function describeEstimate({ estimated, unpriced }: { estimated: number; unpriced: number }): string {
  return [estimated > 0 && `~${formatCost(estimated)}`, unpriced > 0 && 'unpriced'].filter(Boolean).join(' + ');
}

/** What a total leaves out or takes in, and so why it differs from `opencode stats`. */
export function reconciliationNotes(
  { estimated, unpriced }: { estimated: number; unpriced: number },
  { forkCopies, compactions, unattributed }: { forkCopies: number; compactions: number; unattributed: number },
): string[] {
  return [
    forkCopies > 0 &&
      `Left out: ${formatCost(forkCopies)} that forks copied from their sources. "opencode stats" in 1.x counts it again.`,
    compactions > 0 && `Included: ${formatCost(compactions)} for compactions. "opencode stats" in 2.x leaves it out.`,
    unattributed > 0 &&
      `Not in the total: ${formatCost(unattributed)} that 2.x charged to sessions but to no message, for titles and reverted turns.`,
    estimated > 0 && `Not in the total: about ${formatCost(estimated)} at list prices, for requests that recorded $0.`,
    unpriced > 0 && `Unpriced: ${plural(unpriced, 'request')} recorded $0 with a model that has no known price.`,
  ].filter((note) => typeof note === 'string');
}
