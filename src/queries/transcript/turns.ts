import { callsOf, hasProviderError, isPrompt } from '../../opencode/content';
import type { Message, ToolPart } from '../../opencode/model';
import { distinct } from '../../shared/collections';
import { plural } from '../../shared/format';
import { fileName } from '../../shared/paths';

const TEST_COMMAND =
  /(?:^|[\s;&|(/:])(?:tests?|pytest|vitest|jest|mocha|rspec|phpunit|ctest|tox|nextest|unittest)(?=$|[\s:;&|)])/;
const NOT_A_TEST_RUN = /^\s*(?:ls|cat|cd \S+$|grep|rg|find|mkdir|rm|git|echo|test)\b/;

/** A prompt and all that followed it. Whatever came before the first prompt belongs to the first turn. */
export function splitIntoTurns(messages: Message[]): Message[][] {
  const turns: Message[][] = [];
  let hasPrompt = false;
  for (const message of messages) {
    const startsTurn = isPrompt(message);
    if (turns.length === 0 || (startsTurn && hasPrompt)) turns.push([]);
    hasPrompt ||= startsTurn;
    turns.at(-1)?.push(message);
  }
  return turns;
}

/** The message that stands for a turn: its prompt, where it has one. */
export function openerOf(turn: Message[]): Message {
  const [first] = turn as [Message];
  return turn.find(isPrompt) ?? first;
}

export function isTestRun({ kind, title, input }: ToolPart): boolean {
  if (kind !== 'command') return false;
  const isTestCommand = title
    .split(/&&|;|\n/)
    .some((command) => TEST_COMMAND.test(command) && !NOT_A_TEST_RUN.test(command));
  return isTestCommand || (typeof input.description === 'string' && /^run\b.*\btests?\b/i.test(input.description));
}

function nameFiles(paths: string[]): string {
  return paths.length <= 2 ? paths.map(fileName).join(' and ') : plural(paths.length, 'file');
}

function testOutcome(runs: ToolPart[]): string | undefined {
  const ended = runs.filter(({ status }) => status !== 'running');
  const last = ended.at(-1);
  if (!last) return undefined;
  if (last.status === 'failed') return 'tests failed';
  return ended.some(({ status }) => status === 'failed') ? 'tests failed then passed' : 'tests passed';
}

/** What a turn did, in one line: "read 3 files, edited cart.ts, tests failed then passed". */
export function accountOf(turn: Message[]): string {
  const calls = turn.flatMap(callsOf);
  const done = (kind: ToolPart['kind']): ToolPart[] =>
    calls.filter((call) => call.kind === kind && call.status !== 'failed');
  const read = distinct(done('read').map(({ path }) => path));
  const edited = distinct(calls.flatMap(({ edits = [] }) => edits.map(({ path }) => path)));
  const tests = calls.filter(isTestRun);
  const commands = calls.filter((call) => call.kind === 'command' && !tests.includes(call));
  const failed = calls.filter((call) => call.status === 'failed' && !tests.includes(call));
  const others = distinct(done('other').map(({ tool }) => tool));

  const phrases = [
    done('search').length > 0 &&
      (done('search').length > 1 ? `searched ${done('search').length} times` : 'searched once'),
    done('web').length > 0 && `made ${plural(done('web').length, 'web request')}`,
    read.length > 0 && `read ${read.length === 1 ? nameFiles(read) : plural(read.length, 'file')}`,
    edited.length > 0 && `edited ${nameFiles(edited)}`,
    commands.length > 0 && `ran ${plural(commands.length, 'command')}`,
    done('subagent').length > 0 && `started ${plural(done('subagent').length, 'subagent')}`,
    others.length > 0 && `used ${others.length <= 2 ? others.join(' and ') : plural(others.length, 'other tool')}`,
    testOutcome(tests),
    failed.length > 0 && `${plural(failed.length, 'call')} failed`,
    turn.some(({ isCompaction }) => isCompaction) && 'compacted',
    turn.some(hasProviderError) && 'provider error',
    turn.some(({ error }) => error?.aborted) && 'interrupted',
  ].filter(Boolean);
  return phrases.join(', ') || (turn.some(({ role }) => role === 'assistant') ? 'answered' : 'no reply');
}
