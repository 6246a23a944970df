// Readings of the model that several indexes and queries share.
import { stripVTControlCharacters } from 'node:util';
import { sumOf } from '../shared/collections';
import { leaves } from './json-values';
import type { Message, Part, SkippedRow, Todo, ToolPart } from './model';
import { wasRefused } from './tools/tool-call';

export type PassageKind = 'prompt' | 'reply' | 'reasoning' | 'error' | 'tool' | 'injected';

/** A stretch of a message that a search can land on. */
export interface Passage {
  /** The index of its part. A provider error comes after the last. */
  part: number;
  kind: PassageKind;
  text: string;
  call?: ToolPart;
}

export function withoutEscapes(text: string): string {
  return text.includes('\x1b') ? stripVTControlCharacters(text) : text;
}

function passageOf(part: Part, role: Message['role']): Omit<Passage, 'part'> | undefined {
  switch (part.type) {
    case 'text':
      return { kind: part.injected ? 'injected' : role === 'user' ? 'prompt' : 'reply', text: part.text };
    case 'reasoning':
      return { kind: 'reasoning', text: part.text };
    case 'compaction':
      return { kind: 'reply', text: part.text };
    case 'tool':
      return {
        kind: 'tool',
        call: part,
        text: withoutEscapes([...leaves(part.input), part.output, part.error ?? ''].join('\n')),
      };
    case 'file':
      return { kind: role === 'user' ? 'prompt' : 'reply', text: part.name };
    case 'notice':
      return { kind: 'injected', text: part.text };
    case 'unknown':
      return { kind: 'injected', text: part.json };
    case 'skipped':
      return undefined;
  }
}

export function passagesOf({ parts, role, error }: Message): Passage[] {
  const passages = parts.flatMap((part, index) => {
    const passage = passageOf(part, role);
    return passage?.text ? [{ ...passage, part: index }] : [];
  });
  if (error && !error.aborted) passages.push({ part: parts.length, kind: 'error', text: error.message });
  return passages;
}

/** What the speaker said, without injected text. */
export function spokenText({ parts }: Message): string {
  return parts.flatMap((part) => (part.type === 'text' && !part.injected && part.text ? [part.text] : [])).join('\n\n');
}

/** A message that the user really sent, as opposed to one that OpenCode put in their role. */
export function isPrompt(message: Message): boolean {
  return message.role === 'user' && (spokenText(message) !== '' || message.parts.some((part) => part.type === 'file'));
}

export function lastAnswerIn(messages: Message[]): Message | undefined {
  return messages.findLast(
    (message) => message.role === 'assistant' && !message.isCompaction && !message.undone && spokenText(message),
  );
}

/** What the plan agent answered in a turn. */
export function planIn(turn: Message[]): Message | undefined {
  return lastAnswerIn(turn.filter(({ agent }) => agent === 'plan'));
}

export function callsOf({ parts }: Message): ToolPart[] {
  return parts.filter((part) => part.type === 'tool');
}

export function hasProviderError({ error }: Message): boolean {
  return error !== undefined && !error.aborted;
}

export function latestTodos(messages: Message[]): Todo[] {
  const calls = messages.filter(({ undone }) => !undone).flatMap(callsOf);
  return calls.findLast(({ todos, status }) => todos && status === 'completed')?.todos ?? [];
}

/** Whether the last turn has not ended. A crash looks the same, so this alone does not mean running. */
export function isUnfinished(messages: Message[]): boolean {
  const last = messages.findLast(({ role, error }) => role !== 'system' || error);
  if (!last || last.error || last.undone || last.inherited || last.endsTurn) return false;
  return last.role === 'user' || !last.completedAt || (last.finish === 'tool-calls' && !callsOf(last).some(wasRefused));
}

export function lastActivityOf(messages: Message[]): number {
  const last = messages.at(-1);
  return last
    ? Math.max(last.completedAt ?? last.createdAt, ...callsOf(last).map((call) => call.endedAt ?? call.startedAt ?? 0))
    : 0;
}

export function linesChanged(edits: { added?: number; removed?: number }[]): { added: number; removed: number } {
  return { added: sumOf(edits, ({ added = 0 }) => added), removed: sumOf(edits, ({ removed = 0 }) => removed) };
}

/** Recorded USD, without what a fork inherited. */
export function ownCost(messages: Message[]): number {
  return sumOf(messages, ({ usage, inherited }) => (inherited ? 0 : (usage?.cost ?? 0)));
}

export function skippedRowsOf(messages: Message[]): SkippedRow[] {
  return messages.flatMap(({ parts }) => parts.filter((part) => part.type === 'skipped'));
}
