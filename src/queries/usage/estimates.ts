import { resolve } from 'node:path';
import * as z from 'zod';
import type { Request } from '../../cache/indexes/usage';
import { type Home, homeOf } from '../../opencode/home';
import { expandHome, isExportFile } from '../../opencode/locations';
import type { Session } from '../../opencode/model';
import {
  cataloguePrices,
  configuredPrices,
  type Price,
  type PriceList,
  readPrice,
  readSettingsFile,
  unusablePrice,
} from '../../opencode/prices';
import { distinct, entryOf } from '../../shared/collections';
import type { Context, Services } from '../context';

/** A subscription lists its models at zero, so they are priced as their makers sell them. */
const MAKERS = [
  'anthropic',
  'openai',
  'google',
  'xai',
  'deepseek',
  'mistral',
  'moonshotai',
  'zai',
  'alibaba',
  'minimax',
];
const REREAD_MS = 30_000;

export const pricesField = z
  .union([z.string(), z.record(z.string(), z.unknown())])
  .optional()
  .describe('A JSON file of your own prices, for requests that recorded $0');

/** What a request would have cost had it recorded any: 0 if it did, undefined for a model with no price. */
export type Estimator = (request: Request, session: Session) => number | undefined;

/** Resellers write `claude-sonnet-4.5` and `anthropic/claude-sonnet-4-5` for the same model. */
function plainName(model: string): string {
  return model
    .slice(model.lastIndexOf('/') + 1)
    .toLowerCase()
    .replaceAll('.', '-');
}

/** The prices in OpenCode's own files. */
class OpenCodePrices {
  readonly readAt = performance.now();
  readonly warnings: string[] = [];
  readonly #configured = new Map<string | undefined, PriceList>();
  #paid: PriceList = new Map();
  #byMaker: PriceList = new Map();
  readonly #home: Home;
  /** Data that came without a home folder has no prices of its own, so this user's serve. */
  readonly #pricedBy: Home;

  constructor(home: Home) {
    this.#home = home;
    this.#pricedBy = home.copy ? home : { isOwn: true };
  }

  async readCatalogue(databases: string[]): Promise<this> {
    const all = await cataloguePrices(this.#pricedBy, databases, (message) => this.warnings.push(message));
    const paid = [...all].filter(([, { input, output }]) => input + output > 0);
    this.#paid = new Map(paid);
    this.#byMaker = new Map(
      paid
        .filter(([name]) => MAKERS.includes(name.split('/')[0] ?? ''))
        .map(([name, price]) => [plainName(name), price]),
    );
    return this;
  }

  priceOf(name: string, folder: string): Price | undefined {
    const configured = (where: string | undefined): Price | undefined =>
      entryOf(this.#configured, where, () =>
        configuredPrices(where ? this.#home : this.#pricedBy, where, (message) => this.warnings.push(message)),
      ).get(name);
    const inProject = folder ? configured(folder) : undefined;
    return inProject ?? configured(undefined) ?? this.#paid.get(name) ?? this.#byMaker.get(plainName(name));
  }
}

const lastRead = new WeakMap<Services, OpenCodePrices>();

async function openCodePrices({ services, listing }: Context): Promise<OpenCodePrices> {
  let prices = lastRead.get(services);
  if (!prices || performance.now() - prices.readAt > REREAD_MS) {
    const databases = distinct(
      listing.sessions.map(({ copies: [copy] }) => (copy?.layout === '2.x' ? copy.source : undefined)),
    );
    lastRead.set(
      services,
      (prices = await new OpenCodePrices(
        homeOf(services.history.places, listing.located.sources[0] ?? ''),
      ).readCatalogue(databases.filter((path) => !isExportFile(path)))),
    );
  }
  return prices;
}

function ownPrices(context: Context, given: z.infer<typeof pricesField>): PriceList {
  const entries =
    typeof given === 'string'
      ? readSettingsFile(resolve(context.services.cwd, expandHome(given)), (message) => context.warn(message))
      : given;
  const prices: PriceList = new Map();
  for (const [name, cost] of Object.entries(entries ?? {})) {
    const price = readPrice(cost);
    if (price) prices.set(name.trim().toLowerCase(), price);
    else context.warn(unusablePrice(name));
  }
  return prices;
}

function costAt(price: Price, { input, output, reasoning, cacheRead, cacheWrite }: Request): number {
  const rate = price.tiers?.findLast(({ above }) => input + cacheRead + cacheWrite > above) ?? price;
  return (
    (input * rate.input +
      (output + reasoning) * rate.output +
      cacheRead * rate.cacheRead +
      cacheWrite * rate.cacheWrite) /
    1e6
  );
}

/** The user's own prices come before OpenCode's. */
export async function estimator(context: Context, given: z.infer<typeof pricesField>): Promise<Estimator> {
  const own = ownPrices(context, given);
  const theirs = await openCodePrices(context);
  const found = new Map<string, Price | null>();
  const priceOf = ({ provider, model }: Request, { root, directory }: Session): Price | null =>
    entryOf(found, `${provider}/${model} ${root ?? directory}`, () => {
      const name = `${provider}/${model}`;
      const price =
        own.get(name.toLowerCase()) ?? own.get(model.toLowerCase()) ?? theirs.priceOf(name, root ?? directory);
      for (const warning of theirs.warnings) context.warn(warning);
      return price ?? null;
    });
  // Requests come in long runs of one session and model.
  let last: { request: Request; session: Session; price: Price | null } | undefined;
  return (request, session) => {
    if (request.cost !== 0) return 0;
    if (
      last?.session !== session ||
      last.request.model !== request.model ||
      last.request.provider !== request.provider
    ) {
      last = { request, session, price: priceOf(request, session) };
    }
    return last.price ? costAt(last.price, request) : undefined;
  };
}
