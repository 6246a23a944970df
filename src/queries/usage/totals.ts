import * as z from 'zod';
import { type Usage, usageSchema } from '../../opencode/model';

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

function addAmounts(sum: Totals, more: Usage): void {
  sum.cost += more.cost;
  sum.input += more.input;
  sum.output += more.output;
  sum.reasoning += more.reasoning;
  sum.cacheRead += more.cacheRead;
  sum.cacheWrite += more.cacheWrite;
}

/** `estimate` is undefined for an unpriced request, and 0 for one that recorded its cost. */
export function addRequest(sum: Totals, request: Usage, estimate: number | undefined): void {
  addAmounts(sum, request);
  sum.requests++;
  if (estimate === undefined) sum.unpriced++;
  else sum.estimated += estimate;
}

export function addTo(sum: Totals, more: Totals): Totals {
  addAmounts(sum, more);
  sum.requests += more.requests;
  sum.estimated += more.estimated;
  sum.unpriced += more.unpriced;
  return sum;
}
