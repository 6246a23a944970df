/** A session that has not changed for this long is taken to be at rest. */
export const QUIET_MS = 5 * 60_000;

/** The first views are filled before indexing takes the cores. */
export const BACKGROUND_START_MS = 2000;
