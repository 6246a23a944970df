import { html, nothing } from 'lit';
import type { Part, ToolPart } from '../../src/opencode/model';
import type { PagedMessage } from '../../src/queries/transcript/pages';
import { sumOf } from '../../src/shared/collections';
import { formatDuration, oneLine } from '../../src/shared/format';
import { icon, notices } from '../shared/element';
import { codeBlock, markdown } from './code';
import { ask } from './connection';
import { fold } from './fold';
import { attachment, type CallPlace, lineChanges, rawView, toolView } from './tool-views';
import type { Scope } from './view-state';

const TOOL_ICONS: Record<ToolPart['kind'], string> = {
  read: 'eye',
  edit: 'edit',
  command: 'terminal',
  search: 'search',
  subagent: 'hubot',
  todo: 'checklist',
  web: 'globe',
  other: 'tools',
};
const NOTABLE_DURATION_MS = 2000;

function callHeading({
  kind,
  tool,
  title,
  status,
  exitCode,
  edits = [],
  startedAt = 0,
  endedAt = 0,
}: ToolPart): unknown {
  const duration = startedAt && endedAt - startedAt;
  return html`${icon(TOOL_ICONS[kind])}<span class="name">${oneLine(tool, 40)}</span>
    <span class="clipped muted ${kind === 'command' ? 'command' : ''}">${oneLine(title)}</span>
    ${lineChanges({ added: sumOf(edits, ({ added }) => added), removed: sumOf(edits, ({ removed }) => removed) })}
    ${status === 'failed' ? html`<span class="outcome bad">${icon('error')} ${exitCode ? `exit ${exitCode}` : 'failed'}</span>` : nothing}
    ${status === 'running' ? html`<span class="mark">unfinished</span>` : nothing}
    ${duration >= NOTABLE_DURATION_MS ? html`<span class="outcome muted">${formatDuration(duration)}</span>` : nothing}`;
}

function callBody(call: ToolPart, place: CallPlace, key: string): unknown {
  const heading = html`<span class="muted">As recorded</span>`;
  return [toolView(call, place), fold({ key: `${key} raw`, folds: place.folds, heading, body: () => rawView(call) })];
}

export function renderPart(scope: Scope, message: PagedMessage, content: Part, part: number): unknown {
  const key = `${message.id} ${part}`;
  const aside = (name: string, title: string, preview: string, body: () => unknown): unknown =>
    fold({
      key,
      folds: scope.folds,
      body,
      heading: html`${icon(name)}<span class="name">${title}</span
        ><span class="clipped muted">${oneLine(preview)}</span>`,
    });

  switch (content.type) {
    case 'text':
      if (content.injected) return aside('info', 'Added by OpenCode', content.text, () => codeBlock(content.text));
      // A prompt is shown as it was typed.
      if (message.role === 'user' && !content.text.includes('```'))
        return html`<p class="typed" dir="auto">${content.text}</p>`;
      return markdown(content.text);
    case 'reasoning':
      return aside('lightbulb', 'Reasoning', content.text.replaceAll('**', ''), () => markdown(content.text));
    case 'tool': {
      const place = { ...scope, messageId: message.id, part };
      const whole = async (): Promise<unknown> => {
        const loaded = (await ask('transcript-message', { sessionId: scope.sessionId, messageId: message.id })).message
          .parts[part];
        return callBody(loaded?.type === 'tool' ? loaded : content, place, key);
      };
      const isDeferred = message.deferred.includes(part);
      const opensAtFirst =
        !isDeferred && (scope.filter === 'errors' || content.kind === 'edit' || content.kind === 'todo');
      return fold({
        key,
        folds: scope.folds,
        opensAtFirst,
        heading: callHeading(content),
        body: isDeferred ? whole : () => callBody(content, place, key),
      });
    }
    case 'file':
      return attachment(scope, content);
    case 'compaction': {
      const title = `The conversation was compacted${content.automatic ? ' automatically' : ''}`;
      return content.text
        ? aside('fold', title, '', () => markdown(content.text))
        : html`<p class="event">${icon('fold')} ${title}</p>`;
    }
    case 'notice':
      return html`<p class="event">${icon('info')} ${content.text}</p>`;
    case 'unknown':
      return aside('question', 'Unknown content', content.name, () => codeBlock(content.json, 'json'));
    case 'skipped':
      return notices('warning', [`Row ${content.id} was skipped: it is ${content.reason}.`]);
  }
}
