import { html, nothing, type TemplateResult } from 'lit';
import type { Part } from '../../src/opencode/model';
import type { PagedMessage } from '../../src/queries/transcript/pages';
import { formatDateTime } from '../../src/shared/format';
import { messageLabels } from '../../src/shared/labels';
import { icon, joined, notices } from '../shared/element';
import { messageOf } from '../shared/host';
import { ask, host } from './connection';
import { renderPart } from './parts';
import type { Filter, Scope } from './view-state';

const SPEAKER_ICONS = { You: 'account', Task: 'tasklist', Assistant: 'sparkle', OpenCode: 'info' };

const SHOWN: Record<Filter, (part: Part) => boolean> = {
  all: (part) => (part.type !== 'text' && part.type !== 'reasoning') || part.text.trim() !== '',
  prompts: (part) => (part.type === 'text' && !part.injected) || part.type === 'file',
  tools: (part) => part.type === 'tool',
  edits: (part) => part.type === 'tool' && part.kind === 'edit',
  errors: (part) => part.type === 'tool' && part.status === 'failed',
};

/** What was said, or else what was run. */
async function copyMessage({ sessionId }: Scope, messageId: string): Promise<void> {
  const { parts, error } = (await ask('transcript-message', { sessionId, messageId })).message;
  const said = parts.flatMap((part) => (part.type === 'text' && !part.injected && part.text) || []);
  const rest = parts.flatMap((part) =>
    part.type === 'tool'
      ? `${part.tool}: ${part.title}\n${part.error ?? part.output}`
      : 'text' in part
        ? part.text
        : [],
  );
  await host.copy([...(said.length > 0 ? said : rest), error?.message].filter(Boolean).join('\n\n'));
}

function action(name: string, label: string, run: () => unknown): TemplateResult {
  return html`<button class="codicon codicon-${name}" aria-label=${label} title=${label} @click=${run}></button>`;
}

export function renderMessage(scope: Scope, message: PagedMessage): TemplateResult {
  const { id, parts, error, agent, model, createdAt } = message;
  const { speaker, marks } = messageLabels(message, scope.isSubagent === true);
  const isPrompt = speaker === 'You' || speaker === 'Task';
  const heading = html`<div class="speaker">
    ${icon(SPEAKER_ICONS[speaker])}<strong>${speaker}</strong>
    <span class="clipped muted"
      >${joined(message.isCompaction ? 'summary' : agent, model, formatDateTime(createdAt))}</span
    >
    ${marks.map((mark) => html`<span class="mark">${mark}</span>`)}
  </div>`;
  const failure = error?.aborted
    ? html`<p class="event">${icon('debug-stop')} Interrupted</p>`
    : notices('error', [error?.message]);
  return html`<article
    class="message ${isPrompt ? 'prompt' : ''} ${marks.length > 0 ? 'apart' : ''}"
    data-id=${id}
    tabindex="-1"
  >
    ${message.speaker || isPrompt || scope.filter !== 'all' ? heading : nothing}
    ${parts.map((part, index) => (SHOWN[scope.filter](part) ? html`<div class="part" data-part=${index}>${renderPart(scope, message, part, index)}</div>` : nothing))}
    ${error ? html`<div class="part" data-part=${parts.length}>${failure}</div>` : nothing}
    <div class="actions">
      ${action('copy', 'Copy Message', () => copyMessage(scope, id).catch((cause) => console.warn(messageOf(cause))))}
      ${action('link', 'Copy Link to Message', () => host.copyLink({ sessionId: scope.sessionId, messageId: id }))}
    </div>
  </article>`;
}
