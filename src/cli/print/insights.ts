import { printable } from '../../opencode/printable';
import type { Todo } from '../../opencode/model';
import type { Answer } from '../../queries/catalogue';
import type { SessionEvent } from '../../queries/insights/events';
import {
  formatCost,
  formatCount,
  formatDateTime,
  formatDuration,
  formatTokens,
  oneLine,
  plural,
} from '../../shared/format';
import { formatLineChanges, isOpenTodo } from '../../shared/labels';
import { shortenPath } from '../../shared/paths';
import { styled } from '../terminal';
import { sessionHeading } from './sessions';
import { limitNote, listing } from './table';

type Header = Pick<Answer<'session-get'>, 'session' | 'duration' | 'models' | 'cost' | 'tokens' | 'unfinished'>;

function paragraphs(...blocks: string[]): string {
  return blocks.filter(Boolean).join('\n\n');
}

function section(title: string, body: string = ''): string {
  return body && `${styled('bold', title)}\n${printable(body)}`;
}

function header({ session, duration, models, cost, tokens, unfinished }: Header, ...more: string[]): string {
  const facts = [formatDuration(duration), formatCost(cost), `${formatTokens(tokens)} tokens`, ...more, ...models];
  return `${sessionHeading(session)}\n${printable([...facts, ...(unfinished ? ['unfinished'] : [])].join(' · '))}`;
}

function checklist(todos: Todo[]): string {
  return todos.map((todo) => `[${isOpenTodo(todo) ? ' ' : 'x'}] ${oneLine(todo.content)}`).join('\n');
}

function editedFiles({ session, edited }: Pick<Answer<'session-story'>, 'session' | 'edited'>): string {
  const lines = edited.map((file) => `${shortenPath(file.path, session.directory)}  ${formatLineChanges(file)}`.trim());
  return section('Edited', lines.join('\n'));
}

export function printShortened(answer: Answer<'session-get'>): string {
  const { conversation, total, size } = answer;
  const lines = conversation.map((line) =>
    line.startsWith('User: ') ? `\n${styled('bold', printable(line))}` : printable(line),
  );
  const sizes = `Shortened from ${formatCount(size.before)} to ${plural(size.after, 'character')}.`;
  return paragraphs(header(answer), lines.join('\n').trim() + limitNote(lines.length, total), styled('dim', sizes));
}

export function printSynopsis(answer: Answer<'session-synopsis'>): string {
  const { session, prompts, errors, tools, changed } = answer;
  return paragraphs(
    header(answer, plural(prompts, 'prompt'), plural(errors, 'error')),
    listing(tools, tools.length, 'No tool calls.', {
      Tool: ({ tool }) => tool,
      '>Calls': ({ calls }) => formatCount(calls),
      '>Failed': ({ failed }) => formatCount(failed),
    }),
    editedFiles(answer),
    section('Changed by other means', changed.map((path) => shortenPath(path, session.directory)).join('\n')),
  );
}

export function printStory(answer: Answer<'session-story'>): string {
  const { session, turns, total, patterns, lastAnswer, openTodos, unfinished } = answer;
  const told = turns.map(({ prompt, tools, account }) =>
    [`> ${oneLine(prompt, 600)}`, `  ${account}`, ...(tools ? [`  ${tools}`] : [])].join('\n'),
  );
  return paragraphs(
    sessionHeading(session),
    total === 0 ? 'No messages.' : section('Turns', told.join('\n')) + limitNote(turns.length, total),
    patterns.length > 0 ? printPatterns({ patterns, total: patterns.length }) : '',
    editedFiles(answer),
    section('Last answer', lastAnswer),
    section('Open todos', checklist(openTodos)),
    unfinished ? 'Its last turn has not ended.' : '',
  );
}

export function printEvents(events: SessionEvent[], total: number, whenEmpty: string): string {
  return listing(events, total, whenEmpty, {
    Time: ({ time }) => formatDateTime(time),
    Event: ({ tool, type }) => tool ?? type,
    '>Took': ({ duration }) => (duration === undefined ? '' : formatDuration(duration)),
    Note: ({ status, exitCode, inherited, undone }) =>
      [exitCode ? `exit ${exitCode}` : status !== 'completed' && status, inherited && 'inherited', undone && 'undone']
        .filter(Boolean)
        .join(', '),
    What: ({ text, error }) => (error ? `${oneLine(text, 50)}: ${error}` : text),
  });
}

export function printSentences({ turns, total }: Answer<'session-sentences'>): string {
  return listing(turns, total, 'No messages.', {
    Time: ({ time }) => formatDateTime(time),
    Asked: ({ prompt }) => oneLine(prompt, 60),
    Did: ({ account }) => account,
    Note: ({ undone, inherited }) => (undone ? 'undone' : inherited ? 'inherited' : ''),
  });
}

export function printPlans({ plans, total }: Answer<'session-plans'>): string {
  const blocks = plans.map(({ time, text, todos }) =>
    section(`${todos ? 'Todos' : 'Plan'}  ${formatDateTime(time)}`, todos ? checklist(todos) : text),
  );
  return (paragraphs(...blocks) || 'No plans or todo lists.') + limitNote(plans.length, total);
}

export function printPatterns({ patterns, total }: Omit<Answer<'session-patterns'>, 'warnings'>): string {
  return listing(patterns, total, 'No patterns.', {
    Time: ({ time }) => formatDateTime(time),
    Pattern: ({ type }) => type,
    '>Times': ({ count }) => formatCount(count),
    What: ({ subject }) => oneLine(subject, 80),
    Edited: ({ files = [] }) => files.join(', '),
  });
}
