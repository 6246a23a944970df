import * as z from 'zod';
import type { Context } from '../context';
import {
  inFamily,
  inProject,
  isWithin,
  type Period,
  periodFields,
  periodOf,
  projectField,
  sessionIdField,
  type SessionTest,
} from '../scope';
import { pricesField } from './estimates';

export const usageFilters = z.object({
  sessionId: sessionIdField.optional().describe('Only this session and its subagents'),
  project: projectField,
  provider: z.string().optional().describe('Only this provider'),
  model: z.string().optional().describe('Only this model'),
  agent: z.string().optional().describe('Only this agent'),
  ...periodFields,
  prices: pricesField,
});

export type UsageFilters = z.infer<typeof usageFilters>;

/** Which requests and tool calls a question is about. */
export interface Selection {
  period: Period;
  hasSession: SessionTest;
  /** False once a provider, model or agent is named. */
  takesEveryModel: boolean;
  hasModel(provider: string, model: string, agent: string): boolean;
}

export async function select(context: Context, filters: UsageFilters): Promise<Selection> {
  const [isInProject, period] = await Promise.all([inProject(context, filters.project), periodOf(filters)]);
  const isInFamily = inFamily(context, filters.sessionId);
  const [provider, model, agent] = [filters.provider, filters.model, filters.agent].map((value) =>
    value?.trim().toLowerCase(),
  );
  const fits = (wanted: string | undefined, value: string): boolean => !wanted || value.toLowerCase() === wanted;
  return {
    period,
    hasSession: (session) => isInProject(session) && isInFamily(session),
    takesEveryModel: !provider && !model && !agent,
    hasModel: (ownProvider, ownModel, ownAgent) =>
      fits(provider, ownProvider) &&
      fits(agent, ownAgent) &&
      (fits(model, ownModel) || fits(model, `${ownProvider}/${ownModel}`)),
  };
}

export function isSelected(
  selection: Selection,
  { time, provider, model, agent }: { time: number; provider: string; model: string; agent: string },
): boolean {
  return isWithin(selection.period, time) && selection.hasModel(provider, model, agent);
}
