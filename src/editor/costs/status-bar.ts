import * as vscode from 'vscode';
import type { Totals } from '../../queries/usage/totals';
import { formatCost, formatPercent, formatTokens, plural, startOfDay } from '../../shared/format';
import { IN_BACKGROUND, Refresher } from '../../shared/refresher';
import { BACKGROUND_START_MS } from '../../shared/timing';
import { describeEstimate, tokensOf } from '../../shared/usage';
import type { History } from '../history';
import { onSettingChange, setting } from '../settings';

const REST_MS = 2000;

interface Budget {
  period: 'day' | 'month';
  limit: number;
  spent: number;
}

/** An estimate is never added to recorded cost, and takes its place only when there is none. */
function amountOf(today: Totals): string {
  if (today.cost > 0 || today.requests === 0) return formatCost(today.cost);
  return today.estimated > 0 ? `~${formatCost(today.estimated)}` : `${formatTokens(tokensOf(today))} tokens`;
}

function describe(today: Totals, budgets: Budget[], warnings: string[]): string {
  const estimate = describeEstimate(today);
  return [
    `OpenCode today: ${formatCost(today.cost)} recorded, ${formatTokens(tokensOf(today))} tokens, ${plural(today.requests, 'request')}`,
    ...(estimate ? [`Estimate for requests that recorded $0: ${estimate}`] : []),
    ...budgets.map(
      ({ period, limit, spent }) =>
        `Budget for the ${period}: ${formatCost(spent)} of ${formatCost(limit)} (${formatPercent(spent / limit)})`,
    ),
    ...warnings,
  ].join('\n');
}

/** Today's cost, marked once a budget is spent. */
export function registerStatusBar(history: History): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('sessionLens.cost', vscode.StatusBarAlignment.Left);
  item.name = "OpenCode's Cost Today";
  item.command = 'sessionLens.showCosts';
  // At first, and then at each midnight.
  let timer = setTimeout(() => refresher.request(), BACKGROUND_START_MS);

  const update = async (): Promise<void> => {
    if (!setting('statusBar.enabled') || history.other) return item.hide();
    const { total: today, warnings } = await history.ask('token-usage', { days: 1, prices: setting('prices') });
    const budgets: Budget[] = [];
    if (setting('budget.daily') > 0) budgets.push({ period: 'day', limit: setting('budget.daily'), spent: today.cost });
    if (setting('budget.monthly') > 0) {
      const { total } = await history.ask('token-usage', { after: 'this month' });
      budgets.push({ period: 'month', limit: setting('budget.monthly'), spent: total.cost });
    }
    const exceeded = budgets.find(({ limit, spent }) => spent > limit);
    item.text = `$(${exceeded ? 'warning' : 'graph'}) ${amountOf(today)} today${exceeded ? `, over the ${exceeded.period}'s budget` : ''}`;
    item.tooltip = describe(today, budgets, warnings);
    item.show();
  };
  const refresher = new Refresher(
    async () => {
      await update().catch(() => item.hide()); // no figure is better than a wrong one
      clearTimeout(timer);
      timer = setTimeout(() => refresher.request(), startOfDay(Date.now(), 1) - Date.now());
    },
    REST_MS,
    IN_BACKGROUND,
  );

  return vscode.Disposable.from(
    item,
    refresher,
    { dispose: () => clearTimeout(timer) },
    history.onDidChange(() => refresher.request()),
    // A timer does not run while the machine sleeps.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && refresher.request()),
    onSettingChange(['statusBar.enabled', 'budget.daily', 'budget.monthly', 'prices'], () => refresher.requestNow()),
  );
}
