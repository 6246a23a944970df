import type { Model, Turn, Usage } from './description';
import type { Random, Weighted } from './random';
import { CACHE_READ_TOKENS, INPUT_TOKENS, OUTPUT_TOKENS } from './shapes';

export const MODELS: Weighted<Model> = [
  [{ providerId: 'anthropic', id: 'claude-sonnet-4-5', price: 3, usesPatches: false }, 28],
  [{ providerId: 'anthropic', id: 'claude-opus-4-5', price: 5, usesPatches: false }, 10],
  [{ providerId: 'github-copilot', id: 'claude-sonnet-4.5', price: 0, usesPatches: false }, 25],
  [{ providerId: 'openai', id: 'gpt-5', price: 1.25, usesPatches: true }, 12],
  [{ providerId: 'openai', id: 'gpt-5-codex', price: 0, usesPatches: true }, 15],
  [{ providerId: 'ollama', id: 'qwen3-coder', price: 0, usesPatches: false }, 10],
];

export const NO_USAGE: Usage = { cost: 0, input: 0, output: 0, reasoning: 0, cacheRead: 0, cacheWrite: 0 };

export function inventUsage(random: Random, model: Model, reasoningText = ''): Usage {
  const input = random.sample(INPUT_TOKENS);
  const output = random.sample(OUTPUT_TOKENS);
  const reasoning = Math.ceil(reasoningText.length / 4);
  const cacheRead = random.chance(0.9) ? random.sample(CACHE_READ_TOKENS) : 0;
  const cacheWrite = model.id.startsWith('claude') ? random.sample(INPUT_TOKENS) : 0;
  const cost = (model.price * (input + 5 * (output + reasoning) + 0.1 * cacheRead + 1.25 * cacheWrite)) / 1e6;
  return { cost, input, output, reasoning, cacheRead, cacheWrite };
}

export function sumUsage(turns: Turn[], start = NO_USAGE): Usage {
  const sum = { ...start };
  for (const { usage = NO_USAGE } of turns.flatMap(({ steps }) => steps)) {
    for (const kind of Object.keys(sum) as (keyof Usage)[]) sum[kind] += usage[kind];
  }
  return sum;
}

export function tokensJson({ input, output, reasoning, cacheRead, cacheWrite }: Usage) {
  return { input, output, reasoning, cache: { read: cacheRead, write: cacheWrite } };
}
