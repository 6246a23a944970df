import { callsOf, isPrompt, lastAnswerIn, latestTodos, spokenText } from '../../opencode/content';
import type { Message } from '../../opencode/model';
import { distinct } from '../../shared/collections';
import { clip } from '../../shared/format';
import { isOpenTodo } from '../../shared/labels';
import { shortenPath } from '../../shared/paths';
import { accountOf, splitIntoTurns } from '../transcript/turns';
import { code, fenced, plain, prose } from './inert-text';
import type { ExportedSession } from './markdown';

/** In characters. The end of a session matters most to whoever takes it over. */
const ROOM = { prompt: 1500, answer: 700, lastAnswer: 4000, failure: 600 };
const TURNS_KEPT = { first: 2, last: 18 };

function turnBlocks(turn: Message[], number: number, isLast: boolean): string[] {
  const prompt = turn.find(isPrompt);
  const answer = lastAnswerIn(turn);
  return [
    `## Turn ${number}`,
    prompt ? `**Asked:**\n\n${prose(clip(spokenText(prompt), ROOM.prompt))}` : '',
    `**Did:** ${plain(accountOf(turn))}`,
    answer ? `**Answered:**\n\n${prose(clip(spokenText(answer), isLast ? ROOM.lastAnswer : ROOM.answer))}` : '',
  ];
}

/** A short transcript to start a new session or a pull request from. */
export function toBrief({ session, messages: all }: ExportedSession): string {
  const messages = all.filter(({ undone }) => !undone);
  const turns = splitIntoTurns(messages).map((turn, index, { length }) =>
    turnBlocks(turn, index + 1, index === length - 1),
  );
  const omitted = turns.length - TURNS_KEPT.first - TURNS_KEPT.last;
  if (omitted > 1) turns.splice(TURNS_KEPT.first, omitted, [`_${omitted} turns left out._`]);

  const calls = messages.flatMap(callsOf);
  const files = distinct(
    calls.flatMap(({ edits = [] }) => edits.map(({ path }) => shortenPath(path, session.directory))),
  );
  const open = latestTodos(messages).filter(isOpenTodo);
  const failing = calls.findLast(
    (call, index) =>
      call.kind === 'command' &&
      call.status === 'failed' &&
      !calls.slice(index + 1).some(({ title }) => title === call.title),
  );
  const section = (title: string, body: string): string[] => (body ? [`## ${title}`, body] : []);
  const blocks = [
    `# ${plain(session.title)}`,
    `OpenCode session ${code(session.id)} in ${code(session.directory)}.`,
    ...turns.flat(),
    ...section('Files edited', files.map((file) => `- ${code(file)}`).join('\n')),
    ...section('Open todos', open.map(({ content }) => `- [ ] ${plain(content)}`).join('\n')),
    ...section(
      'Last failing command',
      failing
        ? fenced(
            `$ ${failing.title}\n${[failing.output, failing.error].filter(Boolean).join('\n').slice(-ROOM.failure)}`,
            'console',
          )
        : '',
    ),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
