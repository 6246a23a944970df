import { describe, expect, test } from 'vitest';
import { unpackFixture } from '../../support/fixtures';
import { lensOn } from '../../support/lens';
import { command, edit, WrittenHistory } from '../../support/written-history';
import { exportedConversation, exportsOf, shownConversation } from '../opencode/oracles';

const contentOf = async (history, query, question = {}) =>
  (await lensOn(history.save().dataDir).ask(query, { sessionId: 's', ...question })).content;

describe.each(['v1-1.19.5', 'v2-2.2.5'])('from %s', (name) => {
  const fixture = unpackFixture(name);
  const exported = exportsOf(fixture);
  const lens = lensOn(fixture.dataDir);
  const exportOf = async (scenario, options) =>
    (await lens.ask('export', { sessionId: fixture.ids[scenario], ...options })).content;

  test("Markdown and JSON hold all the text of OpenCode's own exports, with nothing taken for a secret", async () => {
    for (const session of exported) {
      const question = { sessionId: session.info.id, subagents: false };
      const conversation = exportedConversation(session);
      const json = await lens.ask('export', { ...question, format: 'json' });
      expect(shownConversation(JSON.parse(json.content).messages)).toEqual(conversation);

      const { content, secretsMasked } = await lens.ask('export', question);
      const texts = conversation.flatMap(({ lines }) => lines.filter(([type]) => type === 'text'));
      expect(texts.filter(([, text]) => !content.includes(text.trim()))).toEqual([]);
      expect(secretsMasked).toBe(0);
    }
  });

  test('subagents are included unless left out', async () => {
    const { info } = exported.find((session) => session.info.parentID === fixture.ids.subagent);
    for (const format of ['markdown', 'html']) {
      expect(await exportOf('subagent', { format })).toContain('Subagent: ');
      expect(await exportOf('subagent', { format, subagents: false })).not.toContain('Subagent: ');
    }
    const { subagents } = JSON.parse(await exportOf('subagent', { format: 'json' }));
    expect(subagents).toMatchObject([{ session: { id: info.id }, cost: expect.closeTo(info.cost, 9) }]);
  });

  test('edits, failures, and undone and inherited turns are marked', async () => {
    expect(await exportOf('fix-total')).toMatch(/```diff\n---[^]*\(exit 1\)/);
    expect(await exportOf('provider-errors')).toContain('**Provider error:** Invalid API key');
    expect(await exportOf('revert-staged')).toContain('## User · undone');
    expect(await exportOf('fork')).toContain('## User · inherited');
  });

  test('HTML renders Markdown, and carries its images', async () => {
    expect(await exportOf('qa', { format: 'html' })).toMatch(/<title>Formatting prices 价格<\/title>[^]*<table>/);
    expect(await exportOf('attachments', { format: 'html' })).toContain('<img src="data:image/png;base64,');
  });
});

test("another tool's call keeps its input and output, whatever its fields are called", async () => {
  const calls = [
    { tool: 'notes_add', input: { content: 'Buy milk', list: 'errands' }, output: 'Saved as note 7' },
    { tool: 'task', input: { command: '/review', prompt: 'Look at the cart' }, output: 'It is fine' },
  ];
  const markdown = await contentOf(new WrittenHistory('1.x').session('s').reply('s', { calls }), 'export');
  for (const text of ['Buy milk', 'errands', 'Saved as note 7', 'Look at the cart', 'It is fine']) {
    expect(markdown).toContain(text);
  }
});

describe('a session as context', () => {
  test('gives each turn, the files, the open todos and what still fails', async () => {
    const todos = [
      { content: 'Fix total', status: 'completed' },
      { content: 'Fix rounding', status: 'pending' },
    ];
    const calls = [
      edit('src/cart.ts'),
      { tool: 'todowrite', input: { todos } },
      command('npm test', 'expected 3, got 2', 1),
      command('npm run lint', 'unused name', 1),
      command('npm run lint'),
    ];
    const history = new WrittenHistory('1.x').session('s', { title: 'Cart', revert: { messageID: 'undone' } });
    history.prompt('s', 'Fix the cart').reply('s', { text: 'Nearly there.', calls });
    const brief = await contentOf(history.prompt('s', 'Rewrite it in Rust', { id: 'undone' }), 'session-context');

    expect(brief).toMatch(/^# Cart\n[^]*Fix the cart[^]*edited cart.ts[^]*Nearly there\./);
    expect(brief).toContain('## Files edited\n\n- `src/cart.ts`\n\n## Open todos\n\n- [ ] Fix rounding\n\n');
    expect(brief).toContain('## Last failing command\n\n```console\n$ npm test\nexpected 3, got 2\n```');
    expect(brief).not.toContain('Rust');
  });

  test('keeps the start and the end of a long one', async () => {
    const history = new WrittenHistory('2.x').session('s');
    for (let turn = 1; turn <= 50; turn++)
      history.prompt('s', `Step ${turn}.`).reply('s', { text: 'Words. '.repeat(2000) });
    const brief = await contentOf(history, 'session-context');
    expect(brief).toMatch(/Step 2\.[^#]*_30 turns left out\._\n\n## Turn 33[^]*Step 50\./);
    expect(brief.length).toBeLessThan(25_000);
  });
});
