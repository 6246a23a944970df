import { resolve } from 'node:path';
import * as z from 'zod';
import { fromFolder, fromHub, hubAddress } from '../../cache/meaning/model-sources';
import { describeModel, MEANING_MODEL, sizeOf } from '../../shared/meaning-model';
import { defineQuery } from '../query';

export const IS_OFF = 'Search by meaning is off. "session-lens enable-semantic" turns it on.';

const stateSchema = z.object({
  enabled: z.boolean(),
  model: z.string().describe('Its name, size and licence'),
  folder: z.string().describe('Where the model is kept'),
});
const model = describeModel(MEANING_MODEL);

export const enableSemantic = defineQuery({
  description: `Turns on search by meaning: downloads ${model}, which then runs on this machine`,
  examples: ['', '--from ~/Downloads/all-MiniLM-L6-v2'],
  needsNoHistory: true,
  input: z.object({ from: z.string().optional().describe('Take the model from this folder instead of downloading') }),
  output: stateSchema,

  async run({ from }, { services: { cache, cwd }, signal, report }) {
    if (!(await cache.model.isIntact())) {
      const progress = { activity: 'downloading', total: sizeOf(MEANING_MODEL) } as const;
      const onProgress = (done: number): void => report({ ...progress, done });
      if (!from) report({ ...progress, done: 0, notice: `Downloading ${model} from ${hubAddress()}.` });
      await cache.model.install(from ? fromFolder(resolve(cwd, from)) : fromHub(MEANING_MODEL, { signal, onProgress }));
    }
    return { enabled: true, model, folder: cache.model.path };
  },
});

export const disableSemantic = defineQuery({
  description: 'Turns off search by meaning, and removes its model and index',
  examples: [''],
  needsNoHistory: true,
  input: z.object({}),
  output: stateSchema,

  async run(_, { services: { cache } }) {
    await cache.turnOffMeaning();
    return { enabled: false, model, folder: cache.model.path };
  },
});

export const semanticState = defineQuery({
  description: 'Says whether search by meaning is on',
  needsNoHistory: true,
  input: z.object({}),
  output: stateSchema,
  run: (_, { services: { cache } }) => ({ enabled: cache.model.exists, model, folder: cache.model.path }),
});
