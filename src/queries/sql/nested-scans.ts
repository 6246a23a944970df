import { distinct } from '../../shared/collections';
import { CONTENT_VIEW_NAMES, type ContentViewName } from './views';

export type PlanStep = [id: number, parent: number, unused: number, detail: string];

/** What a view calls the sessions that it loops over, so that a query plan shows the view. */
export function loopName(view: ContentViewName): string {
  return `sessions_of_${view}`;
}

/**
 * Where a plan would read a view again for each row of something else, the views to read once and keep instead.
 * They include every view that is read whole, since the next plan may put the loops in another order.
 */
export function viewsToKeep(plan: PlanStep[]): ContentViewName[] {
  const isCorrelated = (id: number): boolean =>
    plan.some(([own, parent, , detail]) => own === id && (detail.startsWith('CORRELATED') || isCorrelated(parent)));
  const viewOf = ([, , , detail]: PlanStep): ContentViewName | undefined =>
    CONTENT_VIEW_NAMES.find((view) => detail.split(' ')[1] === loopName(view));
  const isWhole = (step: PlanStep): boolean => viewOf(step) !== undefined && step[3].startsWith('SCAN');

  const repeated = plan.filter((step, index) => {
    const outer = plan
      .slice(0, index)
      .filter(([, parent, , detail]) => parent === step[1] && /^(SCAN|SEARCH) /.test(detail));
    return isWhole(step) ? outer.length > 0 || isCorrelated(step[1]) : viewOf(step) && outer.some(isWhole);
  });
  return repeated.length > 0 ? distinct([...repeated, ...plan.filter(isWhole)].map(viewOf)) : [];
}
