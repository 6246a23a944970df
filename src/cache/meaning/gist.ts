// The model is too slow for everything, so it gets what says most: titles, prompts and final answers.
import { isPrompt, passagesOf } from '../../opencode/content';
import { isUntitled } from '../../opencode/layouts/session-info';
import type { Message, Session } from '../../opencode/model';

/** More than the model reads. */
const MAX_CHARACTERS = 600;
/** "Yes, go on" and "Done." are about nothing. */
const MIN_CHARACTERS = 16;

export interface GistText {
  kind: 'title' | 'prompt' | 'reply';
  text: string;
  /** Absent for the title. */
  place?: { message: Message; part: number; answeredBy: Message | undefined };
}

export function openingOf(text: string): string {
  return text.trimStart().slice(0, MAX_CHARACTERS);
}

function turnsOf(messages: Message[]): Message[][] {
  const starts = messages.flatMap((message, index) => (index === 0 || isPrompt(message) ? index : []));
  return starts.map((start, turn) => messages.slice(start, starts[turn + 1]));
}

function spokenIn(message: Message | undefined, kind: GistText['kind'], answeredBy: Message | undefined): GistText[] {
  if (!message) return [];
  return passagesOf(message)
    .filter((passage) => passage.kind === kind && message.parts[passage.part]?.type === 'text')
    .filter(({ text }) => text.trim().length >= MIN_CHARACTERS)
    .map(({ text, part }) => ({ kind, text: openingOf(text), place: { message, part, answeredBy } }));
}

export function gistOf({ title, parentId }: Session, messages: Message[]): GistText[] {
  const titles: GistText[] = isUntitled(title) ? [] : [{ kind: 'title', text: openingOf(title) }];
  // A subagent's task and report are retold by the session that started it.
  const said = (parentId ? [] : turnsOf(messages)).flatMap((turn) => {
    const answer = turn.findLast(
      ({ role, finish, isCompaction, completedAt }) =>
        role === 'assistant' && completedAt && finish !== 'tool-calls' && !isCompaction,
    );
    const responder = turn.find(({ model }) => model);
    return [...spokenIn(turn[0], 'prompt', responder), ...spokenIn(answer, 'reply', answer).slice(-1)];
  });
  return [...titles, ...said];
}
