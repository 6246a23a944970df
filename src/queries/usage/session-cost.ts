import * as z from 'zod';
import { type Request, requestOf } from '../../cache/indexes/usage';
import { spokenText } from '../../opencode/content';
import { oneLine } from '../../shared/format';
import { contextOf } from '../../shared/usage';
import { defineQuery } from '../query';
import { sessionIdField } from '../scope';
import { sessionRow, sessionRowSchema } from '../sessions/session-row';
import { accountOf, openerOf, splitIntoTurns } from '../transcript/turns';
import { usageFor } from './breakdown';
import { pricesField } from './estimates';
import { addRequest, addTo, noTotals, totalsSchema } from './totals';

/** Providers do not cache shorter prompts. */
const SMALLEST_CACHED_CONTEXT = 1024;

const turnCostSchema = totalsSchema.extend({
  messageId: z.string(),
  prompt: z.string(),
  account: z.string(),
  time: z.number(),
  subagentCost: z.number().describe('The part of `cost` that its subagents recorded'),
  context: z.number().describe('Tokens given to the model in its largest request'),
  compacted: z.boolean(),
  cacheMisses: z.number(),
  inherited: z.boolean(),
});

export type TurnCost = z.infer<typeof turnCostSchema>;

/** The cache was in use, and then gave back less than half of a context that was only growing. */
function isCacheMiss(request: Request, previous: Request | undefined): boolean {
  if (!previous || previous.isCompaction || request.isCompaction || previous.cacheRead + previous.cacheWrite === 0)
    return false;
  const reusable = Math.min(contextOf(previous), contextOf(request));
  return reusable >= SMALLEST_CACHED_CONTEXT && request.cacheRead < reusable / 2;
}

export const sessionCost = defineQuery({
  description: 'Cost and context size of a session, turn by turn',
  input: z.object({ sessionId: sessionIdField, prices: pricesField }),
  output: z.object({ session: sessionRowSchema, total: totalsSchema, turns: z.array(turnCostSchema) }),

  async run(filters, context) {
    const session = context.session(filters.sessionId);
    const [messages, usage] = await Promise.all([context.messages(session), usageFor(context, filters)]);
    const copies = new Set(
      usage.accounts.find((account) => account.session === session)?.copies.map(({ copyMark }) => copyMark),
    );
    let previous: Request | undefined;

    const turns = splitIntoTurns(messages).map((turn): TurnCost => {
      const prompt = openerOf(turn);
      const row = {
        ...noTotals(),
        messageId: prompt.id,
        prompt: oneLine(spokenText(prompt), 160),
        account: accountOf(turn),
        time: prompt.createdAt,
        subagentCost: 0,
        context: 0,
        cacheMisses: 0,
        compacted: turn.some(({ isCompaction }) => isCompaction),
        inherited: prompt.inherited === true,
      };
      for (const request of turn.flatMap((message) => requestOf(message) ?? [])) {
        if (!copies.has(request.copyMark)) addRequest(row, request, usage.estimate(request, session));
        row.context = Math.max(row.context, contextOf(request));
        if (isCacheMiss(request, previous)) row.cacheMisses++;
        previous = request;
      }
      return row;
    });

    const total = turns.reduce(addTo, noTotals());
    for (const account of usage.accounts) {
      if (account.session === session || !usage.selection.hasSession(account.session)) continue;
      for (const request of account.requests) {
        const totals = noTotals();
        addRequest(totals, request, usage.estimate(request, account.session));
        addTo(total, totals);
        // A subagent's request belongs to the turn that was under way.
        const turn = turns.findLast(({ time }) => time <= request.time) ?? turns[0];
        if (!turn) continue;
        addTo(turn, totals);
        turn.subagentCost += totals.cost;
      }
    }
    return { session: sessionRow(session, context.listing), total, turns };
  },
});
