// Every tool, on histories that real OpenCode releases wrote. The expected values are those of the recorded script.
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { cliOn } from '../../support/cli';
import { unpackFixture } from '../../support/fixtures';
import { serverOn } from '../../support/mcp-server';
import { exportedConversation, exportsOf, independentTotal, shownConversation } from '../opencode/oracles';

const idsOf = (sessions) => sessions.map(({ id }) => id);

describe.each([
  ['v1-1.19.5', 'bash'],
  ['v2-2.2.5', 'shell'],
])('%s', (name, shell) => {
  const fixture = unpackFixture(name);
  const { ids } = fixture;
  const shop = join(fixture.unpackHome(), 'shop');
  let server;
  const about = (tool, scenario, input = {}) => server.call(tool, { session_id: ids[scenario], ...input });
  beforeAll(async () => void (server = await serverOn(fixture.dataDir, shop)));

  test('list_sessions gives parents and change statistics, 20 at a time', async () => {
    const { sessions } = await server.call('list_sessions', { search: 'audit exports' });
    expect(sessions.map(({ parentId }) => parentId)).toEqual([null, ids.subagent]);
    const fixed = (await server.call('list_sessions', { search: 'quantity' })).sessions.at(-1);
    expect(fixed).toMatchObject({ id: ids['fix-total'], changes: { files: 1, added: 1, removed: 1 } });
    expect((await server.call('list_sessions', { project: 'all' })).sessions).toHaveLength(20);
    expect((await server.call('list_sessions', { after: '2100-01-01' })).sessions).toEqual([]);
  });

  test('session_get shortens more as aggressiveness rises, and keeps the essentials', async () => {
    const levels = [0, 0.1, 0.3, 0.7, 1];
    const answers = await Promise.all(
      levels.map((aggressiveness) => about('session_get', 'fix-total', { aggressiveness })),
    );
    const sizes = answers.map(({ size }) => size.after);
    expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
    expect(sizes[3]).toBeLessThan(sizes[0] / 2);
    for (const { session, size, conversation } of answers) {
      expect(session.title).toBe('Fix cart total quantity bug');
      expect(size).toEqual({ before: sizes[0], after: conversation.join('').length });
      expect(conversation.join('\n')).toMatch(
        /ignores quantity[^]*\[edit\] src\/cart.ts \+1 −1[^]*exit 1: FAIL cart[^]*Fixed/,
      );
    }
    expect(answers[1].conversation.join()).toContain('item.price * item.qty');
    expect(answers[3].conversation.join()).not.toContain('[glob]');
    expect(await about('session_get', 'fix-total')).toEqual(answers[2]);
  });

  test('session_synopsis', async () => {
    const synopsis = await about('session_synopsis', 'fix-total');
    expect(synopsis).toMatchObject({ prompts: 1, errors: 1, edited: [{ path: '/home/dev/shop/src/cart.ts' }] });
    expect(synopsis.duration).toBeGreaterThan(0);
    expect(synopsis.tools[0]).toEqual({ tool: shell, calls: 2, failed: 1 });
    expect((await about('session_synopsis', 'fork')).errors).toBe(0);
  });

  test('session_story', async () => {
    expect(await about('session_story', 'fix-total')).toMatchObject({
      turns: [
        {
          prompt: expect.stringContaining('ignores quantity'),
          tools: `glob, grep, read, edit, ${shell}, ${shell} (failed)`,
        },
      ],
      lastAnswer: expect.stringContaining('multiplied by its quantity'),
      unfinished: false,
    });
    expect((await about('session_story', 'revert-staged')).lastAnswer).toBe('Mostly, yes.');
  });

  test('session_activity and tool_journey keep the order of events', async () => {
    const { events } = await about('session_activity', 'plan');
    const said = events.filter(({ type }) => type !== 'notice');
    expect(said.map(({ tool, type }) => tool ?? type)).toEqual(['prompt', 'read', 'reply', 'prompt', 'write', 'reply']);
    const { calls, total } = await about('tool_journey', 'fix-total', { offset: 3, limit: 2 });
    expect(calls).toMatchObject([{ text: 'src/cart.ts' }, { text: 'git diff --stat', status: 'completed' }]);
    expect(total).toBe(6);
  });

  test("session_transcript's pages add up to OpenCode's own export", async () => {
    const exported = exportsOf(fixture).find(({ info }) => info.id === ids.discount);
    const messages = [];
    for (let page; (page = await about('session_transcript', 'discount', { offset: messages.length, limit: 3 }));) {
      messages.push(...page.messages);
      if (!page.more) break;
    }
    expect(shownConversation(messages)).toEqual(exportedConversation(exported));
  });

  test('session_sentences and session_plans', async () => {
    expect((await about('session_sentences', 'plan')).turns).toMatchObject([
      { prompt: 'Plan a checkout flow.', account: 'read cart.ts' },
      { prompt: 'Go ahead with a stub.', account: 'edited checkout.ts' },
    ]);
    expect((await about('session_plans', 'plan')).plans).toMatchObject([
      { type: 'plan', text: '### Plan\n\n- [ ] Address form\n- [ ] Payment\n- [ ] Receipt' },
    ]);
  });

  test('session_errors has failures, exits and provider errors, but no interruptions', async () => {
    const errorsOf = async (scenario) => (await about('session_errors', scenario)).errors;
    expect(await errorsOf('fix-total')).toMatchObject([
      { exitCode: 1, error: 'FAIL cart.test.ts', time: expect.any(Number) },
    ]);
    expect(await errorsOf('tool-errors')).toHaveLength(3);
    expect(await errorsOf('provider-errors')).toMatchObject([
      { type: 'error', text: expect.stringContaining('Invalid API key') },
    ]);
    expect((await errorsOf('abort')).filter(({ type }) => type !== 'tool')).toEqual([]);
    expect((await about('session_patterns', 'fix-total')).patterns).toEqual([]);
  });

  test('search, agent_search and grep', async () => {
    const found = { sessionId: ids.archived, snippet: 'MIT is the simplest.' };
    expect((await server.call('search', { query: 'simplest' })).hits).toMatchObject([found]);
    expect((await server.call('grep', { pattern: 'MIT is the \\w+' })).hits).toMatchObject([found]);
    expect((await server.call('grep', { pattern: '0.1 + 0.2', fixed: true })).hits).toMatchObject([
      { sessionId: ids.qa },
    ]);
    const { sessions } = await server.call('agent_search', { query: 'discount' });
    expect(sessions[0].id).toBe(ids.discount);
    expect(sessions[0].hits).toHaveLength(3);
    expect(new Set(idsOf(sessions)).size).toBe(sessions.length);
  });

  test('file_impact, recent_files, file_history and blame', async () => {
    expect((await about('file_impact', 'discount')).files[0]).toMatchObject({
      relativePath: 'src/cart.ts',
      reads: 1,
      edits: 2,
    });
    expect((await server.call('recent_files')).files[0].relativePath).toBe('CHANGELOG.md');
    expect(idsOf((await server.call('file_history', { path: 'src/checkout.ts' })).edited)).toEqual([ids.plan]);
    const { lines, edits } = await server.call('blame', { path: 'src/checkout.ts' });
    expect(lines).toEqual([{ line: 1, sessionId: ids.plan, edit: 0 }]);
    expect(edits).toMatchObject([{ prompt: 'Go ahead with a stub.' }]);
  });

  test('project_context and project_pulse', async () => {
    expect((await server.call('project_context', { project: 'blog' })).sessions).toMatchObject([
      { id: ids['second-project'], goal: 'Fix the typo on the front page.', lastAnswer: 'Typo fixed.' },
    ]);
    const { projects } = await server.call('project_pulse');
    expect(projects.map(({ project }) => project)).toEqual(['shop', 'scratch', 'blog']);
  });

  test('token_usage, daily_token_usage and productivity agree with real SQLite', async () => {
    const expected = independentTotal(unpackFixture(name), { outputIncludesReasoning: false });
    for (const tool of ['token_usage', 'daily_token_usage', 'productivity']) {
      const { total } = await server.call(tool, { project: 'all' });
      expect(total).toMatchObject({ ...expected, cost: expect.closeTo(expected.cost, 9) });
    }
    expect(await about('productivity', 'fix-total')).toMatchObject({ calls: 6, failed: 1, added: 1, removed: 1 });
  });

  test('listings and searches keep to the project that the server started in', async () => {
    const blog = ids['second-project'];
    const listed = async (input) => idsOf((await server.call('list_sessions', { limit: 0, ...input })).sessions);
    expect(await listed({})).toContain(ids.worktree);
    expect(await listed({})).not.toContain(blog);
    expect(await listed({ project: '' })).not.toContain(blog);
    expect(await listed({ project: 'all' })).toContain(blog);
    expect(await listed({ project: 'blog' })).toEqual([blog]);

    const { content, structuredContent } = await server.callTool('search', { query: 'typo' });
    expect(structuredContent.hits).toEqual([]);
    expect(content[1].text).toContain('Pass project "all"');
    expect((await server.call('grep', { pattern: 'typo' })).hits).toEqual([]);
    expect((await server.call('search', { query: 'typo project:blog' })).hits[0].sessionId).toBe(blog);
    expect((await about('session_story', 'second-project')).lastAnswer).toBe('Typo fixed.');
    expect((await about('token_usage', 'second-project')).total.requests).toBe(3);
  });

  test('an answer is the same as text, as structured content and on the command line', async () => {
    const { content, structuredContent } = await server.callTool('session_story', { session_id: ids.discount });
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    expect(await cliOn(fixture.dataDir).json('session-story', ids.discount)).toEqual(structuredContent);
  });

  test.runIf(shell === 'bash')('todo lists, which only 1.x has', async () => {
    expect((await about('session_story', 'discount')).openTodos).toMatchObject([{ content: 'Run the tests' }]);
    const [{ todos }] = (await about('session_plans', 'discount')).plans;
    expect(todos.filter(({ status }) => status === 'completed')).toHaveLength(2);
  });
});
