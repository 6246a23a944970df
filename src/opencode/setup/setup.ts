import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Credential, Workspace } from '../../shared/audit-report';
import { LiveDatabase } from '../../sqlite/live-database';
import { loadSettings } from '../config-files';
import { cannotRead, describeError } from '../errors';
import type { Listing } from '../listing';
import { isDatabaseFile, type Places } from '../locations';
import { type ConfigEntries, configEntries } from './config-entries';
import { describeCredentials, inAuthFile, inDatabase, inMcpAuthFile, inServiceFile } from './credentials';
import { Redactor } from './redaction';
import { findSetupFiles } from './setup-files';
import { readWorkspaces } from './workspaces';

/** How the OpenCode behind a history was set up. All but `secrets` is safe to show. */
export interface Setup extends ConfigEntries {
  credentials: Credential[];
  workspaces: Workspace[];
  /** The configuration and credential files that were read. */
  files: string[];
  hasConfig: boolean;
  failures: string[];
  /** Stored keys and passwords, only for masking them wherever else they turn up. */
  secrets: string[];
  /** The name of the file that holds each. */
  origins: Map<string, string>;
}

export async function readSetup(places: Places, listing: Listing): Promise<Setup> {
  const { config, auth, mcpAuth, service, pluginFolders } = findSetupFiles(places, listing);
  const redactor = new Redactor();
  const configured: ConfigEntries[] = [];
  const credentials: Credential[] = [];
  const workspaces: Workspace[] = [];
  const failures: string[] = [];
  const each = async (paths: string[], read: (path: string) => unknown): Promise<void> => {
    for (const path of paths) {
      try {
        redactor.origin = basename(path);
        await read(path);
      } catch (error) {
        failures.push(cannotRead(path, describeError(error)));
      }
    }
  };

  await each(config, (file) => configured.push(configEntries(loadSettings(file), file, redactor)));
  await each(pluginFolders, (folder) => {
    const plugins = readdirSync(folder).map((name) => ({
      name,
      target: '',
      enabled: true,
      settings: [],
      file: join(folder, name),
    }));
    configured.push({ providers: [], mcpServers: [], plugins });
  });
  for (const [files, storedIn] of [
    [auth, inAuthFile],
    [mcpAuth, inMcpAuthFile],
    [service, inServiceFile],
  ] as const) {
    await each(files, (file) => credentials.push(...describeCredentials(storedIn(loadSettings(file)), file, redactor)));
  }
  await each(listing.located.sources.filter(isDatabaseFile), async (path) => {
    const database = new LiveDatabase(path);
    credentials.push(...describeCredentials(await database.read(inDatabase), path, redactor));
    workspaces.push(...(await database.read(readWorkspaces)));
  });

  return {
    providers: configured.flatMap(({ providers }) => providers),
    plugins: configured.flatMap(({ plugins }) => plugins),
    mcpServers: configured.flatMap(({ mcpServers }) => mcpServers),
    credentials,
    workspaces,
    files: [...config, ...auth, ...mcpAuth, ...service],
    hasConfig: config.length > 0,
    failures,
    secrets: [...redactor.secrets.keys()],
    origins: redactor.secrets,
  };
}
