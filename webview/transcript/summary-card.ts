import { html, nothing, type TemplateResult } from 'lit';
import type { Summary } from '../../src/queries/transcript/summary';
import { sumOf } from '../../src/shared/collections';
import { formatCost, formatDuration, formatTokens, oneLine, plural } from '../../src/shared/format';
import { isOpenTodo } from '../../src/shared/labels';
import { joined, link } from '../shared/element';
import { withoutMarkup } from './code';
import { host } from './connection';
import { fold } from './fold';
import { subagentOutcome } from './subagent-outcome';
import { checklist, lineChanges, pathLink } from './tool-views';
import type { Place, Scope } from './view-state';

const LISTED_AT_FIRST = 5;

function entry(name: string, content: unknown): unknown {
  return content
    ? html`<dt>${name}</dt>
        <dd>${content}</dd>`
    : nothing;
}

export function summaryCard(
  summary: Summary | undefined,
  scope: Scope,
  note: string | undefined,
  reveal: (place: Place) => unknown,
): TemplateResult {
  if (!summary) return html`<div class="card summary pending muted">Summarising…</div>`;
  const { session, goal, lastAnswer, subagents, edited, changed, failures, todos, plans } = summary;
  const list = (name: string, items: unknown[]): unknown => {
    const rows = (own: unknown[]): unknown =>
      html`<ul>
        ${own.map((item) => html`<li>${item}</li>`)}
      </ul>`;
    // "1 more" would take the room of what it hides.
    const listed = items.length > LISTED_AT_FIRST + 1 ? LISTED_AT_FIRST : items.length;
    const rest = items.slice(listed);
    const more =
      rest.length > 0
        ? fold({ key: name, folds: scope.folds, heading: `${rest.length} more`, body: () => rows(rest) })
        : nothing;
    return entry(name, items.length > 0 && [rows(items.slice(0, listed)), more]);
  };
  const excerpt = (place: Place & { text: string }): unknown =>
    html`<button class="excerpt" dir="auto" @click=${() => reveal(place)}>
      ${oneLine(withoutMarkup(place.text), 400) || 'An attachment'}
    </button>`;
  const subagentCost = sumOf(subagents, ({ cost }) => cost);
  const cost = summary.cost + subagentCost > 0 ? formatCost(summary.cost) : '$0 recorded';
  const showCost = (): unknown => host.act('showSessionCost');
  const isWebAddress = /^https?:\/\//.test(session.shareUrl ?? '');

  return html`<section class="card summary" aria-label="Summary">
    <dl>
      ${entry('Goal', goal && excerpt(goal))} ${entry('Last answer', lastAnswer && excerpt(lastAnswer))}
      ${entry('Note', note)}
      ${entry('Work', joined(plural(summary.turns.length, 'turn'), formatDuration(summary.duration), summary.models.join(', ')))}
      ${entry('Cost', joined(link(cost, showCost), subagents.length > 0 && `${formatCost(subagentCost)} more in subagents`, `${formatTokens(summary.tokens)} tokens`))}
      ${list(
        'Edited',
        edited.map((file) => html`${pathLink(scope, file.path)} ${lineChanges(file)}`),
      )}
      ${list(
        'Changed otherwise',
        changed.map((path) => pathLink(scope, path)),
      )}
      ${list(
        'Subagents',
        subagents.map(
          (own) =>
            html`${link(own.title, () => host.openSession({ sessionId: own.id }))}
              <span class="muted">${formatCost(own.cost)}</span> ${subagentOutcome(own)}`,
        ),
      )}
      ${list(
        'Failures',
        failures.toReversed().map((failure) => link(oneLine(failure.text, 140), () => reveal(failure))),
      )}
      ${entry('Todos', todos.length > 0 && (todos.some(isOpenTodo) ? checklist(todos) : `All ${todos.length} done`))}
      ${list('Plans', plans.map(excerpt))}
      ${entry('Shared', isWebAddress ? html`<a href=${session.shareUrl ?? ''}>${session.shareUrl}</a>` : session.shareUrl)}
    </dl>
  </section>`;
}
