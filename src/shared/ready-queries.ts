export interface ReadyQuery {
  title: string;
  /** What to ask the user for. The answer replaces the statement's `?`. */
  asksFor?: string;
  statement: string;
}

export const READY_QUERIES: ReadyQuery[] = [
  {
    title: 'Recent sessions',
    statement: `SELECT id, title, project, datetime(time_updated / 1000, 'unixepoch', 'localtime') AS updated
FROM opencode.sessions
ORDER BY time_updated DESC
LIMIT 50`,
  },
  {
    title: 'Sessions with a keyword in the title',
    asksFor: 'Text in the title',
    statement: `SELECT id, title, project, datetime(time_updated / 1000, 'unixepoch', 'localtime') AS updated
FROM opencode.sessions
WHERE instr(lower(title), lower(?))
ORDER BY time_updated DESC`,
  },
  {
    title: 'Dearest sessions',
    statement: `SELECT s.id, s.title, round(sum(r.cost), 4) AS usd, count(*) AS requests
FROM opencode.sessions s
JOIN opencode.requests r ON r.session_id = s.id
GROUP BY s.id
ORDER BY usd DESC
LIMIT 50`,
  },
  {
    title: 'Sessions with the most tool calls',
    statement: `SELECT s.id, s.title, count(*) AS calls, sum(c.status = 'failed') AS failed
FROM opencode.sessions s
JOIN opencode.tool_calls c ON c.session_id = s.id
GROUP BY s.id
ORDER BY calls DESC
LIMIT 50`,
  },
  {
    title: 'Tokens per session',
    statement: `SELECT s.id, s.title, sum(r.tokens_input) AS tokens_in, sum(r.tokens_output) AS tokens_out,
  sum(r.tokens_reasoning) AS reasoning, sum(r.tokens_cache_read) AS cache_read, sum(r.tokens_cache_write) AS cache_write
FROM opencode.sessions s
JOIN opencode.requests r ON r.session_id = s.id
GROUP BY s.id
ORDER BY tokens_in + tokens_out DESC`,
  },
  {
    title: 'Sessions that changed a file',
    asksFor: 'Part of the path, such as src/cart.ts',
    statement: `SELECT s.id, s.title, t.path, t.kind, count(*) AS times
FROM opencode.sessions s
JOIN opencode.file_touches t ON t.session_id = s.id
WHERE t.kind <> 'read' AND instr(t.path, ?)
GROUP BY s.id, t.path, t.kind
ORDER BY max(t.time) DESC`,
  },
];

export function fillIn({ statement }: ReadyQuery, answer: string): string {
  return statement.replace('?', () => `'${answer.replaceAll("'", "''")}'`);
}
