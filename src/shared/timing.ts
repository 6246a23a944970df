/** A session that has not changed for this long is taken to be at rest. */
export const QUIET_MS = 5 * 60_000;
