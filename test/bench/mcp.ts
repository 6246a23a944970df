// Times each MCP tool through the SDK's client, and weighs the server while it waits.
import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { connect } from '../support/mcp-client';
import type { Facts } from './generator/facts';
import { each, type Measurement, median, megabytes, ms, quantile, type Subject, timed } from './measurement';

const TARGETS = { call: 50, idle: 70 };

const SESSION_TOOLS = [
  ...['get', 'synopsis', 'story', 'activity', 'transcript', 'sentences', 'plans', 'errors', 'patterns'].map(
    (name) => `session_${name}`,
  ),
  'tool_journey',
];

/** `blame` is left out, since over MCP it reads only files on disk, and the generated ones are not. */
function callsFor(facts: Facts): [tool: string, input: object, label?: string][] {
  const session = { session_id: facts.typicalSessionId };
  const [word] = facts.commonWords;
  return [
    ['list_sessions', {}],
    ...SESSION_TOOLS.map((tool): [string, object] => [tool, session]),
    ['session_story', { session_id: facts.longSessionId }, 'longest session'],
    ['session_get', { session_id: facts.longSessionId }, 'longest session'],
    ['search', { query: word }],
    ['agent_search', { query: word }],
    ['grep', { pattern: word, fixed: true }],
    ['file_history', { path: facts.muchEditedFile }],
    ...['file_impact', 'recent_files', 'project_context', 'project_pulse'].map((tool): [string, object] => [tool, {}]),
    ...['token_usage', 'daily_token_usage', 'productivity'].map((tool): [string, object] => [tool, {}]),
    ['subscribe_session', { ...session, timeout: 0 }],
    ['subscribe_tokens', { ...session, timeout: 0 }],
  ];
}

/** Resident megabytes of a process and of each of its children. */
function memoryOf(pid: number): number[] {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([own, parent]) => own === pid || parent === pid)
    .map(([, , kilobytes]) => (kilobytes! * 1024) / 1e6);
}

export async function measureMcp({ dataDir, cacheDir, facts }: Subject): Promise<Measurement[]> {
  const project = facts.busiestProjectDirectory;
  const server = await connect(['--data-dir', dataDir, '--cache-dir', cacheDir, '--project', project]);
  const weigh = () => memoryOf(server.pid).reduce((a, b) => a + b);
  try {
    const before = weigh();
    const calls = await each(callsFor(facts), async ([tool, input, label]) => {
      const call = () => server.call(tool, input, { timeout: 600_000 });
      await call();
      return ms(`\`${tool}\`${label ? `, ${label}` : ''}`, await median(7, () => timed(call)), TARGETS.call);
    });
    const busy = weigh();
    for (let waited = 0; memoryOf(server.pid).length > 1 && waited < 120; waited++) await setTimeout(1000);
    const idle = Math.max(before, weigh());
    return [
      ms(
        `Median of ${calls.length} kinds of call`,
        quantile(
          calls.map(({ value }) => value),
          0.5,
        ),
        TARGETS.call,
      ),
      ...calls,
      ms('First call after idling', await timed(() => server.call('list_sessions'))),
      megabytes('Memory after every tool', busy),
      megabytes('Memory when idle', idle, TARGETS.idle),
    ];
  } finally {
    await server.close();
  }
}
