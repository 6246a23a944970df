// Which files describe how the OpenCode behind a history was set up.
import { dirname, join } from 'node:path';
import { distinct } from '../../shared/collections';
import { configNamesIn, projectConfigFiles, userConfigFiles } from '../config-files';
import { folderIn, homeOf, isPresentIn } from '../home';
import type { Listing } from '../listing';
import { isExportFile, type Places } from '../locations';

export type SetupFiles = Record<'config' | 'auth' | 'mcpAuth' | 'service' | 'pluginFolders', string[]>;

function filesBeside(source: string, places: Places, { sessions }: Listing): SetupFiles {
  const home = homeOf(places, source);
  const [data, config, state] = [dirname(source), folderIn(home, 'config'), folderIn(home, 'state')];
  const present = (files: string[]): string[] => files.filter((file) => isPresentIn(home, file));
  const named = (name: string, ...folders: (string | undefined)[]): string[] =>
    present(distinct(folders).map((folder) => join(folder, name)));
  const projects = distinct(
    sessions
      .filter(({ copies }) => copies.some((copy) => copy.source === source))
      .flatMap(({ root, directory }) => [root, directory]),
  );
  return {
    config: [
      ...userConfigFiles(home),
      ...present(configNamesIn(data)),
      ...projects.flatMap((folder) => projectConfigFiles(home, folder)),
    ],
    auth: named('auth.json', data),
    mcpAuth: named('mcp-auth.json', data),
    service: named('service.json', state, config, data),
    pluginFolders: [...named('plugin', config), ...named('plugins', config)],
  };
}

export function findSetupFiles(places: Places, listing: Listing): SetupFiles {
  const found = listing.located.sources
    .filter((source) => !isExportFile(source))
    .map((source) => filesBeside(source, places, listing));
  const all = (kind: keyof SetupFiles): string[] => distinct(found.flatMap((files) => files[kind]));
  return {
    config: all('config'),
    auth: all('auth'),
    mcpAuth: all('mcpAuth'),
    service: all('service'),
    pluginFolders: all('pluginFolders'),
  };
}
