import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Checkout } from './checkout';
import { Conversation } from './conversation';
import { Database, switchToWal } from './database';
import { EventLog } from './event-log';
import { FactCollector, type Facts } from './facts';
import { LegacyFiles } from './legacy-files';
import { planFamilies } from './plan';
import { Random } from './random';
import { type Scale, SIZES } from './shapes';
import { Text } from './text';
import { MODELS } from './usage';
import { v1Writer } from './v1-writer';
import { v2Writer } from './v2-writer';
import type { Destination, Writer } from './writer';

export type { Facts, Scale };

const WRITERS = { '1.x': v1Writer, '2.x': v2Writer };
const PROJECTS = 'shop api dashboard mobile infra billing docs-site cli crawler design-system blog dotfiles'.split(' ');

export interface HistoryOptions {
  dataDir: string;
  size: keyof typeof SIZES | Scale;
  layout: keyof typeof WRITERS | 'legacy';
  seed: number;
}

/** Writes a history in `dataDir` and `facts.json` beside that folder. A seed gives every layout the same sessions. */
export function generateHistory({ dataDir, size, layout, seed }: HistoryOptions): Facts {
  const scale = typeof size === 'string' ? SIZES[size] : size;
  const fill = (database: Database | LegacyFiles, writer: Writer, keepsEvents: boolean) => {
    const random = new Random(seed, 1);
    const events = new EventLog(database, random, scale, keepsEvents);
    return writeHistory(new Random(seed), scale, writer, { database, events, random });
  };
  const fillDatabase = (writer: Writer) => {
    const path = join(dataDir, 'opencode.db');
    const database = new Database(path, writer.fixture);
    try {
      const facts = fill(database, writer, writer.keepsEvents || scale.fileBytes !== undefined);
      database.commit();
      switchToWal(path);
      return facts;
    } finally {
      database.close();
    }
  };
  mkdirSync(dataDir, { recursive: true });
  const facts =
    layout === 'legacy'
      ? fill(new LegacyFiles(join(dataDir, 'storage')), v1Writer, false)
      : fillDatabase(WRITERS[layout]);
  writeFileSync(join(dirname(resolve(dataDir)), 'facts.json'), `${JSON.stringify(facts, null, 2)}\n`);
  return facts;
}

function writeHistory(random: Random, scale: Scale, writer: Writer, destination: Destination): Facts {
  const text = new Text(random);
  const checkouts = PROJECTS.map((name) => new Checkout(random, text, name));
  for (const { project } of checkouts) writer.writeProject(destination, project);

  const collector = new FactCollector();
  for (const family of planFamilies(random, scale)) {
    const checkout = checkouts[family.isLong ? 0 : random.zipf(checkouts.length, 0.5)]!;
    const conversation = new Conversation({ random, text, checkout, model: random.weighted(MODELS) }, family.startsAt);
    const first = conversation.start(family.messages, family.subagents);
    if (family.fork) conversation.fork(first, family.fork);
    for (const session of conversation.sessions) {
      collector.add(session, checkout, writer.writeSession(destination, session));
    }
  }
  return collector.facts();
}
