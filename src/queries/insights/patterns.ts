// Where a session struggled, and how it got out.
import * as z from 'zod';
import { callsOf, hasProviderError } from '../../opencode/content';
import type { Message, ToolPart } from '../../opencode/model';
import { distinct, groupBy } from '../../shared/collections';
import { oneLine } from '../../shared/format';
import { shortenPath } from '../../shared/paths';
import { defineQuery } from '../query';
import { isTestRun } from '../transcript/turns';
import { causeOf } from './events';
import { pagedSession, pageOf, readSession, totalField } from './reading';

/** How often something must happen to be a pattern. */
const LEAST = { errors: 2, retries: 3, edits: 4 };

export const patternSchema = z.object({
  type: z.enum(['fail-fix-pass', 'repeated-error', 'retry-loop', 'repeated-edit']),
  subject: z.string().describe('The command, error or file'),
  count: z.number().describe('Failures before the pass, occurrences, tries or edits'),
  files: z.array(z.string()).optional().describe('Edited between the failure and the pass'),
  time: z.number().describe('When it began'),
  messageId: z.string(),
});

export type SessionPattern = z.infer<typeof patternSchema>;

interface Step {
  message: Message;
  call: ToolPart;
}

function patternOf(type: SessionPattern['type'], subject: string, steps: { message: Message }[]): SessionPattern {
  const { id, createdAt } = (steps[0] as Step).message;
  return { type, subject: oneLine(subject), count: steps.length, time: createdAt, messageId: id };
}

function editedBy({ message, call }: Step): string[] {
  return call.edits?.map(({ path }) => shortenPath(path, message.directory)) ?? [];
}

/** A command fails, files are edited, and it passes. Tests are often rerun in another form, so any test run counts. */
function fixCycles(steps: Step[]): SessionPattern[] {
  const cycles: SessionPattern[] = [];
  const failing = new Map<string, { failures: Step[]; files: string[] }>();
  for (const step of steps) {
    const { call } = step;
    for (const { files } of failing.values()) files.push(...editedBy(step));
    if (call.kind !== 'command' || call.status === 'running') continue;
    const key = isTestRun(call) ? 'tests' : `$ ${call.title}`;
    const { failures, files } = failing.get(key) ?? { failures: [], files: [] };
    if (call.status === 'failed') {
      failing.set(key, { failures: [...failures, step], files });
    } else if (failing.delete(key) && files.length > 0) {
      cycles.push({ ...patternOf('fail-fix-pass', call.title, failures), files: distinct(files) });
    }
  }
  return cycles;
}

/** Line numbers, ports and timings differ from run to run. */
function repeatedErrors(messages: Message[], steps: Step[]): SessionPattern[] {
  const errors = [
    ...steps.flatMap(({ message, call }) => (call.status === 'failed' ? { message, cause: causeOf(call) } : [])),
    ...messages.filter(hasProviderError).map((message) => ({ message, cause: message.error?.message ?? '' })),
  ].filter(({ cause }) => !/^exit \d+$/.test(cause)); // silent commands have nothing else in common
  return [...groupBy(errors, ({ cause }) => cause.replace(/\d+/g, '0')).values()]
    .filter(({ length }) => length >= LEAST.errors)
    .map((same) => patternOf('repeated-error', same[0]?.cause ?? '', same));
}

/** The same call, several times in a row. */
function retryLoops(steps: Step[]): SessionPattern[] {
  const runs: Step[][] = [];
  let previous: string | undefined;
  for (const step of steps) {
    const { tool, kind, input } = step.call;
    // Models describe the same command anew each time.
    const key = JSON.stringify([tool, kind === 'command' ? input.command : input]);
    if (key !== previous) runs.push([]);
    runs.at(-1)?.push(step);
    previous = key;
  }
  return runs
    .filter(({ length }) => length >= LEAST.retries)
    .map((run) => patternOf('retry-loop', `${run[0]?.call.tool}: ${run[0]?.call.title}`, run));
}

function repeatedEdits(steps: Step[]): SessionPattern[] {
  const edits = steps.flatMap((step) => editedBy(step).map((file) => ({ ...step, file })));
  return [...groupBy(edits, ({ file }) => file)]
    .filter(([, { length }]) => length >= LEAST.edits)
    .map(([file, same]) => patternOf('repeated-edit', file, same));
}

/** In the order that they began. What a fork inherited belongs to its source. */
export function patternsIn(all: Message[]): SessionPattern[] {
  const messages = all.filter(({ inherited, undone }) => !inherited && !undone);
  const steps = messages.flatMap((message) => callsOf(message).map((call) => ({ message, call })));
  return [...fixCycles(steps), ...repeatedErrors(messages, steps), ...retryLoops(steps), ...repeatedEdits(steps)].sort(
    (a, b) => a.time - b.time,
  );
}

export const sessionPatterns = defineQuery({
  description: 'Fail-fix-pass cycles, repeated errors, retry loops and files edited over and over in a session',
  argument: 'sessionId',
  examples: ['ses_…'],
  input: pagedSession,
  output: z.object({ patterns: z.array(patternSchema), total: totalField }),

  async run({ sessionId, ...page }, context) {
    const patterns = patternsIn((await readSession(context, sessionId)).messages);
    return { patterns: pageOf(patterns, page), total: patterns.length };
  },
});
