import * as z from 'zod';
import type { Request } from '../../cache/indexes/usage';
import { usageSchema } from '../../opencode/model';

export const totalsSchema = usageSchema.extend({
  requests: z.number(),
  estimated: z.number().describe('USD at list prices, for requests that recorded $0. Not part of `cost`'),
  unpriced: z.number().describe('Requests that recorded $0 and whose model has no price'),
});

export type Totals = z.infer<typeof totalsSchema>;

export function noTotals(): Totals {
  return {
    cost: 0,
    input: 0,
    output: 0,
    reasoning: 0,
    cacheRead: 0,
    cacheWrite: 0,
    requests: 0,
    estimated: 0,
    unpriced: 0,
  };
}

/** `estimate` is undefined for an unpriced request, and 0 for one that recorded its cost. */
export function totalsOfRequest(
  { cost, input, output, reasoning, cacheRead, cacheWrite }: Request,
  estimate: number | undefined,
): Totals {
  return {
    cost,
    input,
    output,
    reasoning,
    cacheRead,
    cacheWrite,
    requests: 1,
    estimated: estimate ?? 0,
    unpriced: estimate === undefined ? 1 : 0,
  };
}

export function addTo(sum: Totals, more: Totals): Totals {
  sum.cost += more.cost;
  sum.input += more.input;
  sum.output += more.output;
  sum.reasoning += more.reasoning;
  sum.cacheRead += more.cacheRead;
  sum.cacheWrite += more.cacheWrite;
  sum.requests += more.requests;
  sum.estimated += more.estimated;
  sum.unpriced += more.unpriced;
  return sum;
}
