import { afterEach, beforeEach, vi } from 'vitest';
import { temporaryFolder } from './temporary';

/** Gives each test an empty home folder, so that the developer's own OpenCode data and prices stay out of it. */
export function useOwnEnvironment() {
  const environment = { home: '' };
  beforeEach(() => {
    environment.home = temporaryFolder();
    for (const name of Object.keys(process.env)) if (/^(XDG|OPENCODE)_/.test(name)) vi.stubEnv(name, undefined);
    for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, environment.home);
  });
  afterEach(() => vi.unstubAllEnvs());
  return environment;
}
