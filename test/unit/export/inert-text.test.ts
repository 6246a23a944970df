import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { lensOn } from '../../support/lens';
import { command, WrittenHistory } from '../../support/written-history';

/** A viewer that trusts its input: it passes HTML through, and follows any link. */
const trusting = new MarkdownIt({ html: true });
trusting.validateLink = () => true;

const ACTIVE = /<(?:script|img|iframe)\b|<a href="(?:javascript|command|vscode|data|file):/gi;

const MARKUP = [
  '<script>alert(1)</script>',
  '<iframe src=x>',
  '![pixel](https://example.com/p.png)',
  '[run](command:workbench.action.quit)',
  '[run](JavaScript:alert(1))',
  '[run](java&#115;cript:alert(1))',
  '[run](\nfile:///etc/passwd)',
  '<command:workbench.action.quit>',
  '[run]\n\n[run]: command:workbench.action.quit',
  '\x1b]0;title\x07\x1b[2J\x1bc',
];

async function documentsOf(texts) {
  const history = new WrittenHistory('1.x');
  for (const [index, text] of texts.entries()) {
    const id = `s${index}`;
    const calls = [
      command(text, text, 1),
      { tool: text, input: { text }, error: text },
      { tool: 'write', input: { filePath: text, content: text } },
      { tool: 'todowrite', input: { todos: [{ content: text, status: 'pending' }] } },
    ];
    const error = { name: 'APIError', data: { message: text } };
    history.session(id, { title: text, directory: `/work/${text}` }).prompt(id, text);
    history.reply(id, { text, thought: text, model: text, calls, more: { error } }).prompt(id, MARKUP[0]);
  }
  const lens = lensOn(history.save().dataDir);
  const documents = [];
  for (const [index, text] of texts.entries()) {
    const ask = async (query, format) =>
      (await lens.ask(query, { sessionId: `s${index}`, format, mask: false })).content;
    documents.push({
      text,
      markdown: await ask('export'),
      html: await ask('export', 'html'),
      brief: await ask('session-context'),
    });
  }
  return documents;
}

function expectInert({ text, markdown, html, brief }) {
  for (const page of [html, trusting.render(markdown), trusting.render(brief)]) {
    expect(page.match(ACTIVE), JSON.stringify(text)).toBeNull();
    expect(page.includes('\x1b'), JSON.stringify(text)).toBe(false);
  }
  // Nothing that a message leaves open swallows the next one.
  expect(trusting.render(markdown), JSON.stringify(text)).toMatch(/<h2>User<\/h2>\n<p>&lt;script&gt;[^\n]*<\/p>\n$/);
}

test('tags, command links, remote images and terminal escapes stay text wherever history holds them', async () => {
  const documents = await documentsOf(MARKUP);
  documents.forEach(expectInert);
  expect(documents[0].html).toContain('&lt;script&gt;alert(1)&lt;/script&gt;');
  expect(documents[0].html).toContain(`content="default-src 'none';`);
});

test('they stay text among any fences, lists, quotes and code spans', async () => {
  const structure = fc.constantFrom(
    '\n',
    '\n',
    '\n\n',
    '```',
    '```\n',
    '~~~\n',
    '`',
    '- ',
    '> ',
    '  ',
    '    ',
    '\t',
    '\\',
    'a',
    '|',
  );
  const piece = fc.oneof({ weight: 4, arbitrary: structure }, fc.constantFrom(...MARKUP));
  const samples = fc.sample(fc.array(piece, { minLength: 4, maxLength: 14 }), { seed: 1, numRuns: 80 });
  const known = [
    '```\n<script>\n```',
    '- ```\n  a\n  ```\n<script>',
    '`a\n` <script> `',
    'a\n\n\t<script>',
    'a|b\n-|-\n`|<script>`',
  ];
  (await documentsOf([...known, ...samples.map((pieces) => pieces.join(''))])).forEach(expectInert);
});

test.each([
  ['a fence', '```html\n<div>![a](b)</div>\n```'],
  ['a fence in a nested list', '1. First\n   - Then:\n\n     ```html\n     <div>\n     ```'],
  ['a fence in a quote', '> ```html\n> <div>\n> ```'],
  ['a code span', 'Use `<div>` where a < b.'],
  ['links to the web and to files', 'See [docs](https://example.com), <https://example.com> and [cart](src/cart.ts).'],
])('%s is exported unchanged', async (_, text) => {
  const history = new WrittenHistory('2.x').session('s').prompt('s', text).save();
  const { content } = await lensOn(history.dataDir).ask('export', { sessionId: 's' });
  expect(content.slice(content.indexOf('## User'))).toBe(`## User\n\n${text}\n`);
});
