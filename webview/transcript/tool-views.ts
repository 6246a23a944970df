// What a tool call shows once it is opened.
import { html, nothing, type TemplateResult } from 'lit';
import type { Edit, FilePart, Todo, ToolPart } from '../../src/opencode/model';
import { type DiffLine, linesBetween, linesOfPatch } from '../../src/shared/diff-lines';
import { isOpenTodo, STORED_APART } from '../../src/shared/labels';
import { shortenPath } from '../../src/shared/paths';
import { icon, joined, link, notices } from '../shared/element';
import { ansi } from './ansi';
import { block, codeBlock, highlighted, languageOf, markdown } from './code';
import { host } from './connection';
import type { Scope } from './view-state';

const TODO_ICONS: Record<string, string> = {
  completed: 'pass-filled',
  in_progress: 'arrow-circle-right',
  cancelled: 'circle-slash',
};
const ACTIONS = { add: 'Created', update: 'Edited', move: 'Moved', delete: 'Deleted', write: 'Wrote' };
const MAX_HIGHLIGHTED_LINES = 400;

export interface CallPlace extends Scope {
  messageId: string;
  part: number;
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

export function pathLink(
  { sessionId, directory }: Pick<Scope, 'sessionId' | 'directory'>,
  path: string,
): TemplateResult {
  return link(shortenPath(path, directory), () => host.openFile(sessionId, path));
}

export function lineChanges({ added, removed }: { added: number; removed: number }): unknown {
  return added + removed > 0
    ? html`<span class="changes"><span class="good">+${added}</span> <span class="bad">−${removed}</span></span>`
    : nothing;
}

export function checklist(todos: Todo[]): TemplateResult {
  return html`<ul class="todos">
    ${todos.map(
      ({ content, status }) =>
        html`<li class=${isOpenTodo({ status }) ? '' : 'muted'}>
          ${icon(TODO_ICONS[status] ?? 'circle-large-outline')}<span class="unseen">${status}: </span
          ><span dir="auto">${content}</span>
        </li>`,
    )}
  </ul>`;
}

export function attachment(scope: Scope, { name, mime, path, dataUrl, storedApart }: FilePart): TemplateResult {
  return html`<figure class="attachment">
    ${dataUrl?.startsWith('data:image/') ? html`<img src=${dataUrl} alt="Attached image" />` : nothing}
    <figcaption>
      ${icon('attach')} ${path ? pathLink(scope, path) : name}
      <span class="muted">${joined(mime, storedApart && STORED_APART)}</span>
    </figcaption>
  </figure>`;
}

function diff(lines: DiffLine[], path: string | undefined): unknown {
  const language = lines.length <= MAX_HIGHLIGHTED_LINES ? languageOf(path) : '';
  const rows = lines.map(
    ({ kind, text }) =>
      html`<span class="line ${kind}">${kind === 'gap' ? text : highlighted(text, language)}${'\n'}</span>`,
  );
  return lines.length > 0
    ? html`<div class="code diff">
        <pre tabindex="0"><code>${rows}</code></pre>
      </div>`
    : nothing;
}

/** What the model asked for, where OpenCode stored no diff. */
function requestedChange({ input, path }: ToolPart): unknown {
  const [patchText, after] = [textOf(input.patchText), textOf(input.newString) ?? textOf(input.content)];
  if (patchText !== undefined) return codeBlock(patchText, 'diff');
  return after === undefined ? nothing : diff(linesBetween(textOf(input.oldString) ?? '', after), path);
}

function editView(call: ToolPart, place: CallPlace): unknown {
  const { sessionId, messageId, part } = place;
  const edits = call.edits ?? [];
  const linesIn = ({ patch }: Edit): DiffLine[] => linesOfPatch(patch ?? '');
  const files = edits.map(
    (edit) =>
      html`<p class="about">
          ${joined(
            html`${ACTIONS[edit.action]}
            ${edit.movedFrom ? `${shortenPath(edit.movedFrom, place.directory)} to ` : ''}${pathLink(place, edit.path)}`,
            link('Open Diff', () => host.openDiff({ sessionId, messageId, part, path: edit.path })),
          )}
        </p>
        ${diff(linesIn(edit), edit.path)}`,
  );
  return [files, edits.some((edit) => linesIn(edit).length > 0) ? nothing : requestedChange(call)];
}

function commandView({ input, output, exitCode }: ToolPart): unknown {
  return [
    codeBlock(textOf(input.command) ?? '', 'bash'),
    output ? block(ansi(output)) : nothing,
    exitCode === undefined ? nothing : html`<p class="about ${exitCode ? 'bad' : 'muted'}">Exit code ${exitCode}</p>`,
  ];
}

function subagentView({ subagentId, input, output }: ToolPart, place: CallPlace): unknown {
  if (!subagentId) return [markdown(textOf(input.prompt) ?? ''), markdown(output)];
  return html`<p class="about">
      ${link('Open This Subagent by Itself', () => host.openSession({ sessionId: subagentId }))}
    </p>
    <lens-subagent .sessionId=${subagentId} .folds=${place.folds}></lens-subagent>`;
}

function fittingView(call: ToolPart, place: CallPlace): unknown {
  if (call.kind === 'edit') return editView(call, place);
  if (call.kind === 'command') return commandView(call);
  if (call.kind === 'subagent') return subagentView(call, place);
  if (call.todos) return checklist(call.todos);
  return [
    call.path ? html`<p class="about">${pathLink(place, call.path)}</p>` : nothing,
    call.kind === 'other' ? codeBlock(JSON.stringify(call.input, null, 2), 'json') : nothing,
    call.output ? block(ansi(call.output)) : nothing,
  ];
}

export function toolView(call: ToolPart, place: CallPlace): unknown {
  const { fullOutputPath, truncated, kind } = call;
  const full = fullOutputPath && link('Open Full Output', () => host.openFullOutput(place.sessionId, fullOutputPath));
  return [
    fittingView(call, place),
    notices('error', [call.error]),
    call.attachments?.map((file) => attachment(place, file)),
    truncated && kind !== 'read' ? html`<p class="about muted">OpenCode cut this output short. ${full}</p>` : nothing,
  ];
}

/** All that a search can match in a call, including what its fitting view leaves out. */
export function rawView({ input, output, kind }: ToolPart): unknown {
  const fields = Object.entries(input).map(
    ([name, value]) => `${name}: ${textOf(value) ?? JSON.stringify(value, null, 2)}`,
  );
  return [
    codeBlock(fields.join('\n')),
    output && ['edit', 'subagent', 'todo'].includes(kind) ? block(ansi(output)) : nothing,
  ];
}
