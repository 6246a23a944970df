// The invented sessions of the demo history.
import type { Action } from '../../test/bench/generator/description';
import { command } from '../../test/support/scripted-history';
import type { Stage } from './stage';

const passing = (count: number): Action =>
  command('npm test', `\x1b[32m✓\x1b[0m test/cart.test.ts (${count} tests)\n\nTests  \x1b[32m${count} passed\x1b[0m`);
const failing = (output: string): Action => command('npm test', `\x1b[31mFAIL\x1b[0m test/cart.test.ts\n${output}`, 1);
const todos = (...items: [string, string][]): Action => ({
  kind: 'same-in-both-layouts',
  tool: 'todowrite',
  input: { todos: items.map(([status, content]) => ({ status, content })) },
  output: '',
  metadata: {},
});

export const FIRST_FILES = {
  'README.md': '# Shop\n\nA small checkout library.\n',
  'package.json': '{\n  "name": "shop",\n  "private": true\n}\n',
  'src/cart.ts': `export interface Item {
  sku: string;
  /** In cents. */
  price: number;
  quantity: number;
}

export function subtotal(items: Item[]): number {
  let sum = 0;
  for (const item of items) sum += item.price;
  return sum;
}

export function total(items: Item[]): number {
  return subtotal(items);
}
`,
  'src/payments.ts': `export async function charge(cents: number): Promise<Response> {
  return fetch('/api/charge', { method: 'POST', body: JSON.stringify({ cents }) });
}
`,
};

function fixTotal({ begin, say, read, edit }: Stage): void {
  say(
    begin('Fix cart total ignoring quantity', 19),
    'Three mugs cost the same as one. Find out why the cart total ignores quantity, and fix it.',
    {
      reasoning: 'The total is probably summed in cart.ts. Reproduce it first.',
      calls: [read('src/cart.ts'), failing('AssertionError: expected 900 to be 2700')],
    },
    {
      reply: '`subtotal` adds each price once.',
      calls: [edit('src/cart.ts', 'sum += item.price;', 'sum += item.price * item.quantity;'), passing(3)],
    },
    { reply: 'Fixed: `subtotal` now multiplies each price by its quantity, and the tests pass.' },
  );
}

function addDiscounts({ begin, say, read, edit, write, fork }: Stage): void {
  const session = begin('Add discount codes', 13);
  const discounts = `const PERCENT_OFF: Record<string, { percent: number }> = {
  WELCOME: { percent: 10 },
  WINTER: { percent: 25 },
};

export function applyDiscount(cents: number, code?: string): number {
  if (!code) return cents;
  const { percent } = PERCENT_OFF[code];
  return Math.round((cents * (100 - percent)) / 100);
}
`;
  say(
    session,
    'Add discount codes to the cart. WELCOME takes 10% off and WINTER 25%. Keep amounts in whole cents.',
    {
      reasoning: 'Discounts belong in a module of their own. Round once, at the end.',
      calls: [read('src/cart.ts'), write('src/discount.ts', discounts)],
    },
    {
      calls: [
        edit(
          'src/cart.ts',
          'export interface Item {',
          "import { applyDiscount } from './discount';\n\nexport interface Item {",
        ),
        edit(
          'src/cart.ts',
          'export function total(items: Item[]): number {\n  return subtotal(items);',
          'export function total(items: Item[], code?: string): number {\n  return applyDiscount(subtotal(items), code);',
        ),
        passing(5),
      ],
    },
    {
      reply:
        '`total` now takes an optional code:\n\n| Code | Off |\n|---|--:|\n| `WELCOME` | 10% |\n| `WINTER` | 25% |\n\n```ts\ntotal(items, "WELCOME");\n```',
    },
  );
  say(
    session,
    'What happens if a customer types "welcome" in lower case?',
    {
      calls: [
        failing(
          "TypeError: Cannot destructure property 'percent' of undefined\n    at applyDiscount (src/discount.ts:8:11)",
        ),
      ],
    },
    {
      reply: 'It crashes, as does any unknown code.',
      calls: [
        edit(
          'src/discount.ts',
          'const { percent } = PERCENT_OFF[code];',
          'const percent = PERCENT_OFF[code.trim().toUpperCase()]?.percent ?? 0;',
        ),
        passing(7),
        todos(
          ['completed', 'Apply discount codes'],
          ['completed', 'Ignore letter case'],
          ['pending', 'Tell the customer when a code is unknown'],
        ),
      ],
    },
    { reply: 'Codes now match in any case, and an unknown code leaves the total as it is.' },
  );
  say(fork(session, 'Add discount codes (fork #1)'), 'Would fixed amounts be simpler than percentages?', {
    reply: 'No: a fixed amount needs a floor at zero, and a rule for refunds of single items.',
  });
}

function retryPayments({ begin, say, read, edit }: Stage): void {
  const session = begin('Retry failed payments', 8, 'opus');
  const prompt = 'List every caller of charge(), and say whether a second call is safe.';
  const result = 'Only checkout calls it. A second call would charge twice, as there is no idempotency key.';
  const child = begin('Audit callers of charge', 8, 'sonnet', session);
  const retrying = `export async function charge(cents: number, key: string): Promise<Response> {
  const request = { method: 'POST', headers: { 'Idempotency-Key': key }, body: JSON.stringify({ cents }) };
  for (let attempt = 1; ; attempt++) {
    try {
      return await fetch('/api/charge', request);
    } catch (error) {
      if (attempt === 4) throw error;
      await new Promise((resolve) => setTimeout(resolve, 200 * 2 ** attempt));
    }
  }
}`;
  say(
    session,
    'Payments sometimes fail with ECONNRESET. Retry with backoff, but never charge anyone twice.',
    {
      calls: [
        read('src/payments.ts'),
        { kind: 'subagent', sessionId: child.id, description: child.title, prompt, result },
      ],
    },
    {
      reasoning: 'A retry is safe only with an idempotency key.',
      calls: [edit('src/payments.ts', FIRST_FILES['src/payments.ts'].trim(), retrying), passing(9)],
    },
    {
      reply:
        '`charge` now tries four times with exponential backoff. Every attempt sends the same **idempotency key**, so a retry cannot charge twice.',
    },
  );
  say(
    child,
    prompt,
    { calls: [command('git grep -n "charge("', 'src/payments.ts:1:export async function charge(')] },
    { reply: result },
  );
}

function addTax({ begin, say, read, edit, write }: Stage): void {
  say(
    begin('Plan sales tax', 4, 'opus', undefined, 'plan'),
    'How should we add sales tax without rounding errors?',
    { calls: [read('src/cart.ts'), read('src/discount.ts')] },
    {
      reply:
        '1. Apply the discount first.\n2. Work out the tax on the whole cart, not on each item.\n3. Round once, to whole cents.',
    },
  );
  const tax =
    'const RATE = 0.2;\n\nexport function withTax(cents: number): number {\n  return Math.round(cents * (1 + RATE));\n}\n';
  say(
    begin('Add sales tax after discounts', 1, 'gpt'),
    'Add 20% sales tax. It applies after the discount, and is rounded once.',
    { calls: [read('src/cart.ts'), write('src/tax.ts', tax)] },
    {
      calls: [
        edit('src/cart.ts', "'./discount';", "'./discount';\nimport { withTax } from './tax';"),
        edit(
          'src/cart.ts',
          '  return applyDiscount(subtotal(items), code);',
          '  const discounted = applyDiscount(subtotal(items), code);\n  return withTax(discounted);',
        ),
        passing(11),
      ],
    },
    { reply: 'Tax is added in `total`, after any discount.' },
  );
}

function askQuestions({ begin, say, read, edit }: Stage): void {
  say(
    begin('Why prices are kept in cents', 16, 'gpt'),
    'Why do we keep prices in cents?',
    { calls: [read('src/cart.ts')] },
    {
      reply: 'Because `0.1 + 0.2` is not `0.3` in floating point. Whole cents add up exactly.',
    },
  );
  say(begin('Format prices for Japan (価格)', 11), 'How do I show 価格 in yen, with no decimals?', {
    reply: 'Let `Intl` do it:\n\n```ts\nnew Intl.NumberFormat("ja-JP", { style: "currency", currency: "JPY" });\n```',
  });
  const usage = 'A small checkout library.\n\nAmounts are whole cents. `total(items, code)` applies a discount code.';
  say(
    begin('Document the cart', 6, 'gpt'),
    'Explain discount codes in the README.',
    { calls: [read('README.md'), edit('README.md', 'A small checkout library.', usage)] },
    { reply: 'Added a paragraph on amounts and codes.' },
  );
}

export function tell(stage: Stage): void {
  for (const chapter of [fixTotal, addDiscounts, retryPayments, addTax, askQuestions]) chapter(stage);
}
