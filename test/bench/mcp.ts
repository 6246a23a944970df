// Times each MCP tool through the SDK's client, and weighs the server while it waits.
import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { connect } from '../support/mcp-client';
import type { Facts } from './generator/facts';

const WARM_CALLS = 7;
const TARGETS = { call: 50, idle: 70 };

interface Figure {
  name: string;
  value: number;
  unit: 'ms' | 'MB';
  target?: number;
}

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

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function measureMcp(history: { dataDir: string; cacheDir: string; facts: Facts }): Promise<Figure[]> {
  const { dataDir, cacheDir, facts } = history;
  const project = facts.busiestProjectDirectory;
  const server = await connect(['--data-dir', dataDir, '--cache-dir', cacheDir, '--project', project]);
  const figures: Figure[] = [];
  const weigh = (name: string, target?: number) =>
    figures.push({ name, value: memoryOf(server.pid).reduce((a, b) => a + b), unit: 'MB', target });
  try {
    weigh('MCP server, idle before any call', TARGETS.idle);
    for (const [tool, input, label] of callsFor(facts)) {
      const call = () => server.call(tool, input, { timeout: 600_000 });
      await call();
      const times = [];
      while (times.length < WARM_CALLS) times.push(await timed(call));
      const median = times.sort((a, b) => a - b)[WARM_CALLS >> 1]!;
      figures.push({
        name: `MCP ${tool}${label ? `, ${label}` : ''}`,
        value: median,
        unit: 'ms',
        target: TARGETS.call,
      });
    }
    weigh('MCP server and its engine, after every tool');
    for (let waited = 0; memoryOf(server.pid).length > 1 && waited < 120; waited++) await setTimeout(1000);
    weigh('MCP server, idle after every tool', TARGETS.idle);
    figures.push({
      name: 'MCP first call after idling',
      value: await timed(() => server.call('list_sessions')),
      unit: 'ms',
    });
    return figures;
  } finally {
    await server.close();
  }
}
