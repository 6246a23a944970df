// What an opencode.json adds to OpenCode, in 1.x's spelling or 2.x's.
import type { ConfigEntry } from '../../shared/audit-report';
import { type Fields, fields, isFields, list, text } from '../json-values';
import type { Redactor } from './redaction';

export type ConfigEntries = Record<'providers' | 'plugins' | 'mcpServers', ConfigEntry[]>;
type Entry = Omit<ConfigEntry, 'file'>;

function without(all: Fields, ...names: string[]): Fields {
  return Object.fromEntries(Object.entries(all).filter(([name]) => !names.includes(name)));
}

function isEnabled({ enabled, disabled }: Fields): boolean {
  return enabled !== false && disabled !== true;
}

function providersIn(config: Fields, redactor: Redactor): Entry[] {
  const all = [config.provider, config.providers].flatMap((providers) => Object.entries(fields(providers)));
  return all.map(([name, value]) => {
    const provider = fields(value);
    const source = text(provider.npm ?? provider.package);
    const address = text(fields(provider.options ?? provider.settings).baseURL ?? provider.api);
    // A model's own headers and options can hold a key, and the rest of it is prices and limits.
    const models = Object.entries(fields(provider.models)).flatMap(([id, model]) => {
      const { headers, options, settings } = fields(model);
      return redactor.settings({ headers, options, settings }, `models.${id}`);
    });
    const rest = without(
      provider,
      'name',
      'npm',
      'package',
      'api',
      'models',
      'env',
      'disabled',
      'whitelist',
      'blacklist',
    );
    return {
      name,
      target: [source && redactor.source(source), address && redactor.address(address)].filter(Boolean).join(' '),
      enabled: isEnabled(provider) && !list(config.disabled_providers).includes(name),
      settings: [...redactor.settings(rest).filter((setting) => !/^\w+\.baseURL=/.test(setting)), ...models],
    };
  });
}

function pluginsIn(config: Fields, redactor: Redactor): Entry[] {
  return [config.plugin ?? [], config.plugins ?? []].flat().map((plugin: unknown) => {
    const [source, options] = isFields(plugin) ? [plugin.package, plugin.options] : [plugin].flat();
    const name = redactor.source(text(source) ?? 'unnamed');
    return { name, target: '', enabled: isEnabled(fields(plugin)), settings: redactor.settings(fields(options)) };
  });
}

function mcpServersIn(config: Fields, redactor: Redactor): Entry[] {
  const isServer = (value: unknown): boolean =>
    ['type', 'command', 'url', 'enabled'].some((name) => !isFields(fields(value)[name] ?? {}));
  // 2.x nests them under `servers`, which in 1.x is a name like any other.
  const all = Object.entries(fields(config.mcp)).flatMap(([name, value]): [string, unknown][] => {
    if (isServer(value) || !['servers', 'timeout'].includes(name)) return [[name, value]];
    return name === 'servers' ? Object.entries(fields(value)) : [];
  });
  return all.map(([name, value]) => {
    const server = fields(value);
    const { command, args, url } = server;
    const words = [...(text(command)?.trim().split(/\s+/) ?? list(command)), ...list(args)].map(String);
    return {
      name,
      target: typeof url === 'string' ? redactor.address(url) : redactor.command(words),
      enabled: isEnabled(server),
      settings: redactor.settings(without(server, 'type', 'command', 'args', 'url', 'enabled', 'disabled', 'timeout')),
    };
  });
}

export function configEntries(config: Fields, file: string, redactor: Redactor): ConfigEntries {
  const read = (entriesIn: typeof providersIn): ConfigEntry[] =>
    entriesIn(config, redactor).map((entry) => ({ ...entry, file }));
  return { providers: read(providersIn), plugins: read(pluginsIn), mcpServers: read(mcpServersIn) };
}
