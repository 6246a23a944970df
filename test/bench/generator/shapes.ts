import type { Quantiles } from './random';

export interface Scale {
  sessions: number;
  /** Prompts and replies, before forks copy some. */
  messages: number;
  longSessionMessages: number;
  /** Reached by adding `event` rows. */
  fileBytes?: number;
}

export const SIZES: Record<'usual' | 'heavy' | 'bloated', Scale> = {
  usual: { sessions: 300, messages: 6500, longSessionMessages: 2500 },
  heavy: { sessions: 3000, messages: 64_500, longSessionMessages: 2500, fileBytes: 4.8e9 },
  bloated: { sessions: 3000, messages: 64_500, longSessionMessages: 2500, fileBytes: 21e9 },
};

const percentiles = (min: number, p10: number, p50: number, p90: number, p99: number, max: number): Quantiles => [
  [0, min],
  [0.1, p10],
  [0.5, p50],
  [0.9, p90],
  [0.99, p99],
  [0.9999, max],
];

/** The reported heavy history has larger parts than the published sessions, so its two bulkiest outputs are stretched. */
const stretched = (quantiles: Quantiles): Quantiles =>
  quantiles.map(([probability, value]) => [probability, Math.min(Math.round(value * 1.4), quantiles.at(-1)![1])]);

// These follow 85 published sessions. Points that were not measured there, such as every minimum, are estimates.
export const MESSAGES_PER_SESSION = percentiles(2, 6, 16, 67, 130, 156);
export const STEPS_PER_PROMPT = percentiles(1, 1, 7, 32, 64, 110);
export const CALLS_PER_STEP = percentiles(1, 1, 1, 3, 6, 9);
export const STEP_SECONDS = percentiles(1, 4, 8, 33, 126, 16_686);
export const PAUSE_SECONDS = percentiles(3, 15, 90, 600, 2400, 7200);

export const PROMPT_BYTES = percentiles(8, 29, 206, 4996, 11_196, 45_294);
export const REPLY_BYTES = percentiles(20, 82, 192, 986, 4739, 40_824);
export const REASONING_BYTES = percentiles(20, 44, 412, 1043, 11_332, 39_466);
export const USER_MESSAGE_BYTES = percentiles(150, 228, 3302, 87_576, 278_603, 694_452);

export const COMMAND_BYTES = percentiles(6, 20, 120, 350, 1200, 6000);
export const COMMAND_OUTPUT_BYTES = stretched(percentiles(0, 30, 488, 4680, 42_008, 51_328));
export const SOURCE_FILE_BYTES = stretched(percentiles(200, 900, 3921, 12_219, 50_118, 65_805));
export const EDIT_BYTES = percentiles(40, 150, 650, 1755, 5000, 12_000);
export const PATCH_BYTES = percentiles(100, 400, 1711, 10_662, 25_000, 50_000);
export const WRITE_BYTES = percentiles(60, 400, 1913, 5559, 15_000, 40_000);
export const GLOB_OUTPUT_BYTES = percentiles(14, 30, 109, 827, 8919, 9940);
export const GREP_OUTPUT_BYTES = percentiles(14, 60, 659, 5621, 65_756, 102_872);
export const WEB_PAGE_BYTES = percentiles(100, 800, 5877, 22_845, 51_417, 51_417);

export const INPUT_TOKENS = percentiles(10, 157, 1944, 15_448, 86_267, 210_608);
export const OUTPUT_TOKENS = percentiles(5, 23, 143, 645, 4329, 32_000);
/** Of the nine steps in ten that read the cache at all. */
export const CACHE_READ_TOKENS = percentiles(2000, 14_000, 53_000, 129_000, 201_728, 218_880);
