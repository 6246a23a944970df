export const TIME_CAP_SECONDS = 300;
/** For SQLite's sorting, grouping and values. */
export const MEMORY_CAP_MB = 512;
export const RESULT_CAP_CHARACTERS = 50_000_000;
export const DEFAULT_ROWS = 100_000;
