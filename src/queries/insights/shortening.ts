// Shortens a conversation by fixed rules, so the same session and aggressiveness always give the same text.
import { isPrompt, lastAnswerIn, linesChanged, spokenText, withoutEscapes } from '../../opencode/content';
import type { Message, Part, ToolPart } from '../../opencode/model';
import { clip, oneLine } from '../../shared/format';
import { formatLineChanges } from '../../shared/labels';
import { accountOf } from '../transcript/turns';
import { causeOf } from './events';

const DECISION =
  /\b(?:decid|decision|cho[os]s?e|instead|because|root cause|the (?:cause|fix|problem|issue|bug) (?:is|was)|going with|opt(?:ed)? for|switch(?:ed|ing)? to|trade-?off|rather than)/i;
const MOST_DECISIONS = 3;
/** From here on, a turn's routine calls are only counted. */
const ONLY_ESSENTIALS = 0.6;

/** In characters: the room at the slightest aggressiveness, and the aggressiveness at which only `least` is left. */
const ROOMS = {
  prompt: { most: 12_000, least: 400, until: 1 },
  outcome: { most: 12_000, least: 400, until: 1 },
  remark: { most: 4000, least: 0, until: ONLY_ESSENTIALS },
  reasoning: { most: 3000, least: 0, until: 0.4 },
  change: { most: 3000, least: 0, until: 0.5 },
  output: { most: 3000, least: 0, until: 0.35 },
};

function roomFor(kind: keyof typeof ROOMS, aggressiveness: number): number {
  const { most, least, until } = ROOMS[kind];
  if (aggressiveness === 0) return Infinity;
  return least + Math.round((most - least) * Math.max(0, 1 - aggressiveness / until) ** 2);
}

/** The start of a text, then the sentences beyond it that give a decision or a reason. */
function shorten(text: string, room: number): string {
  if (text.length <= room) return text;
  let end = 0;
  const decisions = text
    .split(/(?<=[.!?]\s|\n)/)
    .filter((sentence) => (end += sentence.length) >= room && DECISION.test(sentence))
    .slice(0, MOST_DECISIONS)
    .map((sentence) => oneLine(sentence, 300));
  return clip([room > 0 ? clip(text, room) : [], ...decisions].flat().join(' '), text.length);
}

/** Output tends to end with what matters. */
function bothEnds(text: string, room: number): string {
  if (text.length <= room) return text;
  const half = Math.floor(room / 2);
  return half > 1 ? clip(text, half) + text.slice(-half).replace(/^[\udc00-\udfff]/, '') : '';
}

function describeCall(call: ToolPart, aggressiveness: number): string {
  const { tool, title, status, edits, exitCode, input, output } = call;
  if (aggressiveness >= ONLY_ESSENTIALS && !edits && status !== 'failed') return '';
  const outcome = {
    running: '(unfinished)',
    completed: formatLineChanges(linesChanged(edits ?? [])),
    failed: `failed${exitCode ? ` with exit ${exitCode}` : ''}: ${causeOf(call)}`,
  }[status];
  const detail = edits
    ? bothEnds(edits.map(({ patch }) => patch).join('') || JSON.stringify(input), roomFor('change', aggressiveness))
    : bothEnds(withoutEscapes(output).trim(), roomFor('output', aggressiveness));
  const summary = `[${tool}] ${oneLine(title)} ${outcome}`.trim();
  return summary.endsWith(detail) ? summary : `${summary}\n${detail}`;
}

function labelled(label: string, text: string): string {
  return text && `${label}: ${text}`;
}

function describePart(part: Part, textRoom: number, aggressiveness: number): string {
  switch (part.type) {
    case 'text':
      return part.injected ? '' : labelled('Assistant', shorten(part.text, textRoom));
    case 'reasoning':
      return labelled('Reasoning', shorten(part.text, roomFor('reasoning', aggressiveness)));
    case 'compaction':
      return labelled('Compacted', shorten(part.text, textRoom));
    case 'tool':
      return describeCall(part, aggressiveness);
    case 'file':
      return labelled('Attached', part.name);
    default:
      return '';
  }
}

/** A turn as lines of text. Its prompt, decisions, edits, errors and last answer outlast any aggressiveness. */
export function shortenTurn(turn: Message[], aggressiveness: number): string[] {
  const outcome = lastAnswerIn(turn);
  const lines = turn.flatMap((message) => {
    const { parts, error } = message;
    const room = roomFor(message === outcome ? 'outcome' : 'remark', aggressiveness);
    const asked = isPrompt(message);
    return [
      asked ? labelled('User', shorten(spokenText(message), roomFor('prompt', aggressiveness))) : '',
      ...parts.map((part) => (asked && part.type === 'text' ? '' : describePart(part, room, aggressiveness))),
      error ? labelled(error.aborted ? 'Interrupted' : 'Provider error', oneLine(error.message, 300)) : '',
    ];
  });
  const hasCalls = turn.some(({ parts }) => parts.some(({ type }) => type === 'tool'));
  if (aggressiveness >= ONLY_ESSENTIALS && hasCalls) lines.push(labelled('In all', accountOf(turn)));
  return lines.filter(Boolean);
}
