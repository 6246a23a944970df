import { html, nothing, type TemplateResult } from 'lit';
import type { SessionRow } from '../../src/queries/sessions/session-row';
import type { TranscriptStatus } from '../../src/shared/pages';
import { icon, joined, link } from '../shared/element';
import { dropdown, iconButton } from '../shared/toolkit';
import { host } from './connection';
import type { Filter } from './view-state';

const FILTERS = [
  ['all', 'Everything'],
  ['prompts', 'Prompts'],
  ['tools', 'Tool calls'],
  ['edits', 'Edits'],
  ['errors', 'Errors'],
] as const;

export interface Toolbar {
  title: string;
  session: SessionRow | undefined;
  parent: SessionRow | undefined;
  status: TranscriptStatus;
  filter: Filter;
  showsOutline: boolean;
  setFilter(this: void, filter: Filter): unknown;
  toggleOutline(this: void): unknown;
  find(this: void): unknown;
}

export function toolbar({ title, session, parent, status, filter, showsOutline, ...on }: Toolbar): TemplateResult {
  const { liveness, tags, isPreview } = status;
  const origin = parent && html`subagent of ${link(parent.title, () => host.openSession({ sessionId: parent.id }))}`;
  return html`<div class="title">
      ${iconButton('list-ordered', 'Outline of Turns', on.toggleOutline, showsOutline)}
      <h1 class="clipped" dir="auto" title=${title}>${title}</h1>
      <span class="clipped muted where" title=${session?.directory ?? ''}>${joined(session?.project, origin)}</span>
      ${liveness ? html`<span class="mark live">${icon('pulse')} ${liveness}</span>` : nothing}
      ${[session?.archived && 'archived', ...tags.map((tag) => `#${tag}`)].map((mark) => (mark ? html`<span class="mark">${mark}</span>` : nothing))}
    </div>
    <div class="tools">
      ${dropdown('Show', FILTERS, filter, on.setFilter)} ${iconButton('search', 'Find', on.find)}
      ${iconButton('diff-multiple', 'Show Session Changes', () => host.act('showChanges'))}
      ${iconButton('terminal', 'Resume in Terminal', () => host.act('resume'))}
      ${iconButton('clippy', 'Copy as Context', () => host.act('copyContext'))}
      ${iconButton('export', 'Export Session', () => host.act('export'))}
      ${isPreview ? iconButton('pin', 'Keep This Tab Open', () => host.keepOpen()) : nothing}
    </div>`;
}
