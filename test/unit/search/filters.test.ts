import { afterAll, describe, expect, test } from 'vitest';
import { InputError } from '../../../src/queries/query';
import { fileCalls } from '../../support/file-calls';
import { lensOn } from '../../support/lens';
import { command, LAYOUTS, ScriptedHistory } from '../../support/scripted-history';
import { temporaryFolder } from '../../support/temporary';

describe.each(LAYOUTS)('%s', (layout) => {
  const history = new ScriptedHistory(temporaryFolder(), layout);
  const lens = lensOn(history.dataDir);
  const { read, write } = fileCalls(layout);
  history.now = new Date(2026, 2, 14, 23, 30).getTime();
  history.session(
    { title: 'Otter title' },
    'otter 1',
    { reasoning: 'otter 2', reply: 'otter 3' },
    { calls: [command('otter 4'), command('otter 5', '', 1), read('/home/dev/shop/src/Café Menu.ts', 'otter 6')] },
  );
  history.now = new Date(2026, 2, 15, 0, 10).getTime();
  history.session(
    { directory: '/home/dev/my blog', agent: 'plan', model: { providerId: 'openai', id: 'GPT-5' } },
    'otter 7',
    { calls: [write('docs/post.md', 'otter 8')] },
  );
  afterAll(() => history.close());

  async function found(query: string, project?: string) {
    const { hits } = await lens.ask('search', { query, project });
    const numbers = hits.map(({ snippet }) => /otter (\d)/.exec(snippet)?.[1] ?? 'T');
    return numbers.sort().join('');
  }

  test.each([
    ['', '12345678T'],
    ['project:shop', '123456T'],
    ['project:"my blog"', '78'],
    ['project:blog project:shop', '12345678T'],
    ['role:user', '17'],
    ['Role:USER', '17'],
    ['role:assistant', '23'],
    ['role:reasoning', '2'],
    ['role:tool', '4568'],
    ['role:title', 'T'],
    ['role:user role:reasoning', '127'],
    ['tool:bash', '45'],
    ['tool:shell', '45'],
    ['tool:read tool:write', '68'],
    ['tool:bash role:user', ''],
    ['file:post.md', '78'],
    ['file:.\\docs\\POST.md', '78'],
    ['file:"café menu"', '123456T'],
    ['file:"cafe\u0301 menu"', '123456T'],
    ['file:absent.ts', ''],
    ['model:gpt', '78'],
    ['model:anthropic/claude', '123456'],
    ['agent:plan', '78'],
    ['after:2026-03-15', '78'],
    ['before:2026-03-15', '123456T'],
    ['after:"March 14, 2026" before:15.3.2026', '123456T'],
    ['is:error', '5'],
    ['is:error project:blog', ''],
  ])('otter %s', async (filters, expected) => {
    expect(await found(`otter ${filters}`)).toBe(expected);
  });

  test('filters work with no words', async () => {
    expect(await found('is:error')).toBe('5');
    expect(await found('role:user -7 -"otter 1"')).toBe('7');
    expect(await found('file:post.md')).toBe('8');
  });

  test('a given project and a typed one must both hold', async () => {
    expect(await found('otter', '/home/dev/my blog')).toBe('78');
    expect(await found('otter project:shop', '/home/dev/my blog')).toBe('');
  });

  test.each([
    ['role:robot', 'There are: user, assistant'],
    ['is:slow', 'There is only is:error'],
    ['project:garden', 'No project is called "garden"'],
    ['after:someday', 'is not a date'],
    ['after:01/02/2026', 'is ambiguous'],
  ])('%s is refused with its cause', async (query, message) => {
    const refusal = await lens.ask('search', { query }).catch((error) => error);
    expect(refusal).toBeInstanceOf(InputError);
    expect(refusal.message).toContain(message);
  });
});
