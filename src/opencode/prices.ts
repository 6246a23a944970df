// OpenCode's price catalogue and the overrides in its configuration.
import { join } from 'node:path';
import { LiveDatabase } from '../sqlite/live-database';
import { loadSettings, parseSettings, projectConfigFiles, userConfigFiles } from './config-files';
import { cannotRead, describeError } from './errors';
import { folderIn, type Home, isPresentIn } from './home';
import { type Fields, fields, isFields, list, number, parseJson } from './json-values';
import { hasTable } from './layouts/schema';

/** Each format and each mirror has a key of its own. The newest comes last, so that it wins. */
const CATALOGUES = `SELECT value FROM kv WHERE key GLOB 'models-dev:v[0-9]*:catalog*' AND key NOT GLOB '*:meta'
                    ORDER BY time_updated, key`;

/** USD per million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** Dearer rates for requests whose context is larger than `above` tokens. */
  tiers?: (Price & { above: number })[];
}

/** By `provider/model`. */
export type PriceList = Map<string, Price>;

/** Undefined unless every rate that is given is an amount: a mistyped one must not pass for free. */
function flatPrice(cost: Fields): Price | undefined {
  const cache = fields(cost.cache);
  const rates = {
    input: cost.input,
    output: cost.output,
    cacheRead: cost.cache_read ?? cost.cacheRead ?? cache.read ?? 0,
    cacheWrite: cost.cache_write ?? cost.cacheWrite ?? cache.write ?? 0,
  };
  return Object.values(rates).every((rate) => (number(rate) ?? -1) >= 0) ? (rates as Price) : undefined;
}

/** 2.x's catalogue prices each direction apart, with overrides by context size. */
function directionalCosts({ input, output }: Fields): Fields[] {
  const sizeOf = ({ when }: Fields): unknown => fields(fields(when).context).gt ?? fields(fields(when).context).gte;
  const costOf = (side: Fields, price: unknown): Fields => {
    const { read, write = fields(fields(side.cache).explicit).write } = fields(side.cache);
    return {
      input: side.price,
      output: price,
      cache: { read, write: isFields(write) ? Object.values(write)[0] : write },
    };
  };
  const outputs = list(fields(output).overrides).map(fields);
  const tiers = list(fields(input).overrides)
    .map(fields)
    .map((override) => ({
      ...costOf(
        { ...fields(input), ...override },
        (outputs.find((other) => sizeOf(other) === sizeOf(override)) ?? fields(output)).price,
      ),
      tier: { size: sizeOf(override) },
    }));
  return [costOf(fields(input), fields(output).price), ...tiers];
}

export function readPrice(cost: unknown): Price | undefined {
  const { text, tiers: listed, context_over_200k: large } = fields(cost);
  const [base = {}, ...rest] = text
    ? directionalCosts(fields(text))
    : Array.isArray(cost)
      ? cost.map(fields)
      : [
          fields(cost),
          ...(list(listed).length > 0 ? list(listed).map(fields) : [{ ...fields(large), tier: { size: 200_000 } }]),
        ];
  const tiers = rest.flatMap((tier) => {
    const [price, above] = [flatPrice(tier), number(fields(tier.tier).size)];
    return price && above ? { ...price, above } : [];
  });
  const price = flatPrice(base);
  return price && { ...price, tiers: tiers.sort((a, b) => a.above - b.above) };
}

export function unusablePrice(name: string): string {
  return `The price for ${name} is not used: it needs "input" and "output", and every rate must be a number from 0 up.`;
}

/** OpenCode offers each mode of a model as a model of its own, called `<id>-<mode>`. */
function modePrices({ cost, experimental }: Fields, base: Price): [mode: string, Price][] {
  return Object.entries(fields(fields(experimental).modes)).flatMap(([mode, details]): [string, Price][] => {
    const { cost: own, service_tier: tier } = fields(details);
    // A service tier with no price of its own is scaled by rules that are not read, so it stays unpriced.
    const price = own ? readPrice(own) : tier || fields(cost).multipliers ? undefined : base;
    return price ? [[mode, { ...price, tiers: price.tiers?.length ? price.tiers : base.tiers }]] : [];
  });
}

function addProviders(prices: PriceList, providers: unknown, onUnusable?: (name: string) => void): void {
  for (const [provider, details] of Object.entries(fields(providers))) {
    const models = fields(fields(details).models);
    for (const [model, entry] of Object.entries(models)) {
      const { cost } = fields(entry);
      const price = readPrice(cost);
      if (price) prices.set(`${provider}/${model}`, price);
      else if (cost !== undefined) onUnusable?.(`${provider}/${model}`);
      for (const [mode, own] of price ? modePrices(fields(entry), price) : []) {
        if (!models[`${model}-${mode}`]) prices.set(`${provider}/${model}-${mode}`, own);
      }
    }
  }
}

function readSettings(name: string, read: () => Fields, warn: (message: string) => void): Fields {
  try {
    return read();
  } catch (error) {
    warn(`${cannotRead(name, describeError(error))} Its prices are not used.`);
    return {};
  }
}

export function readSettingsFile(path: string, warn: (message: string) => void): Fields {
  return readSettings(path, () => loadSettings(path), warn);
}

export async function cataloguePrices(
  home: Home,
  databases: string[],
  warn: (message: string) => void,
): Promise<PriceList> {
  const prices: PriceList = new Map();
  const cache = folderIn(home, 'cache');
  const file = (home.isOwn && process.env.OPENCODE_MODELS_PATH) || (cache && join(cache, 'models.json'));
  if (file && isPresentIn(home, file)) addProviders(prices, readSettingsFile(file, warn));
  for (const path of databases) {
    try {
      const catalogues = await new LiveDatabase(path).read((connection) =>
        hasTable(connection, 'kv') ? connection.column(CATALOGUES) : [],
      );
      for (const stored of catalogues) {
        const { body } = fields(parseJson(stored));
        addProviders(prices, parseJson(body) ?? body);
      }
    } catch (error) {
      warn(`${cannotRead(path, describeError(error))} Its prices are not used.`);
    }
  }
  return prices;
}

/** From a project's own configuration, or with no folder from the user's. Later files win, as in OpenCode. */
export function configuredPrices(
  home: Home,
  projectFolder: string | undefined,
  warn: (message: string) => void,
): PriceList {
  const { OPENCODE_CONFIG_CONTENT } = process.env;
  const files = projectFolder ? projectConfigFiles(home, projectFolder) : userConfigFiles(home);
  const configs = files.map((file) => readSettingsFile(file, warn));
  if (!projectFolder && home.isOwn && OPENCODE_CONFIG_CONTENT)
    configs.push(readSettings('OPENCODE_CONFIG_CONTENT', () => parseSettings(OPENCODE_CONFIG_CONTENT), warn));

  const prices: PriceList = new Map();
  for (const each of configs.flatMap(({ provider, providers }) => [provider, providers])) {
    addProviders(prices, each, (name) => warn(unusablePrice(`${name} in OpenCode's configuration`)));
  }
  return prices;
}
