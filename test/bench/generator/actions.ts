import type { Checkout } from './checkout';
import type { Action, Model } from './description';
import type { Random, Weighted } from './random';
import * as shapes from './shapes';
import { linesUpTo, type Text } from './text';

export interface Setting {
  random: Random;
  text: Text;
  checkout: Checkout;
  model: Model;
}

function runCommand({ random, text }: Setting): Action {
  const command = text.command(random.sample(shapes.COMMAND_BYTES));
  const output = text.output(random.sample(shapes.COMMAND_OUTPUT_BYTES));
  if (random.chance(0.88)) return { kind: 'command', command, output, exit: 0 };
  const failure = `TypeError: Cannot read properties of undefined (reading '${text.identifier()}')\n`;
  return { kind: 'command', command, output: output + failure, exit: random.pick([1, 1, 1, 2, 127]) };
}

function readFile({ checkout }: Setting): Action {
  const file = checkout.pickFile();
  return { kind: 'read', file, lines: checkout.linesOf(file) };
}

function changeFiles({ random, text, checkout, model }: Setting): Action {
  if (model.usesPatches) {
    const files = new Set(Array.from({ length: random.between(1, 2) }, () => checkout.pickFile()));
    const bytes = random.sample(shapes.PATCH_BYTES) / files.size;
    const changes = [...files].map((file) =>
      random.chance(0.15) ? checkout.create(bytes) : checkout.edit(file, bytes),
    );
    return { kind: 'patch', changes };
  }
  if (random.chance(0.29)) return { kind: 'write', change: checkout.create(random.sample(shapes.WRITE_BYTES)) };
  const file = checkout.pickFile();
  if (random.chance(0.95)) return { kind: 'edit', change: checkout.edit(file, random.sample(shapes.EDIT_BYTES)) };
  return { kind: 'failed-edit', file, oldText: text.code(200).join('\n'), newText: text.code(200).join('\n') };
}

function plainTool(tool: string, input: object, output: string, metadata: object = {}): Action {
  return { kind: 'same-in-both-layouts', tool, input, output, metadata };
}

function findFiles({ random, text, checkout }: Setting): Action {
  const nextPath = () => `${checkout.project.directory}/${checkout.pickFile()}`;
  const paths = linesUpTo(random.sample(shapes.GLOB_OUTPUT_BYTES), nextPath);
  return plainTool('glob', { pattern: `**/*${text.noun()}*.ts` }, paths.join('\n'), { count: paths.length });
}

function searchFiles({ random, text, checkout }: Setting): Action {
  const matches = linesUpTo(random.sample(shapes.GREP_OUTPUT_BYTES), () => {
    const file = checkout.pickFile();
    const lines = checkout.linesOf(file);
    const index = random.below(lines.length);
    return `${checkout.project.directory}/${file}:\n  Line ${index + 1}: ${lines[index]}\n`;
  });
  const output = `Found ${matches.length} matches\n${matches.join('\n')}`;
  return plainTool('grep', { pattern: text.identifier(), include: '*.ts' }, output, { matches: matches.length });
}

function writeTodos({ random, text }: Setting): Action {
  const todos = Array.from({ length: random.between(2, 8) }, () => ({
    content: text.words(7),
    status: random.pick(['pending', 'in_progress', 'completed']),
    priority: random.pick(['high', 'medium']),
  }));
  return plainTool('todowrite', { todos }, JSON.stringify(todos, null, 2), { todos });
}

function fetchPage({ random, text }: Setting): Action {
  const input = { url: `https://docs.example.com/${text.noun()}/${text.noun()}`, format: 'markdown' };
  return plainTool('webfetch', input, text.prose(random.sample(shapes.WEB_PAGE_BYTES)));
}

function callMcpTool({ random, text }: Setting): Action {
  const tool = random.pick(['github_search_issues', 'playwright_browser_snapshot', 'context7_query-docs']);
  return plainTool(tool, { query: text.words(5) }, text.prose(random.sample(shapes.COMMAND_OUTPUT_BYTES)));
}

/** In percent of all tool calls. */
const SHARES: Weighted<(setting: Setting) => Action> = [
  [runCommand, 38.9],
  [readFile, 26.9],
  [changeFiles, 16.6],
  [findFiles, 7.5],
  [searchFiles, 5.3],
  [callMcpTool, 1.8],
  [writeTodos, 1.3],
  [fetchPage, 0.6],
];

export function inventAction(setting: Setting): Action {
  return setting.random.weighted(SHARES)(setting);
}
