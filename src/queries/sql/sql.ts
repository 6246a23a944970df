import * as z from 'zod';
import type { Listing } from '../../opencode/listing';
import type { Session } from '../../opencode/model';
import { readSetup } from '../../opencode/setup/setup';
import { entryOf } from '../../shared/collections';
import { formatCount, plural } from '../../shared/format';
import { withoutSecrets } from '../audit/masking';
import type { Context } from '../context';
import { defineQuery, InputError } from '../query';
import { limitField } from '../scope';
import { explainFailure, theOneSelect } from './errors';
import { Feed } from './feed';
import { DEFAULT_ROWS, RESULT_CAP_CHARACTERS, TIME_CAP_SECONDS } from './limits';
import { mentions, project } from './projection';
import type { AsyncSupply, StatementJob } from './scratch-database';
import { CONTENT_VIEW_NAMES, type ContentViewName, PROJECT_COLUMNS, SESSION_COLUMNS } from './views';

interface Groundwork {
  tables: StatementJob['tables'];
  knownSecrets: string[];
  /** In the order that a statement scans them in. */
  byId: Session[];
}

const prepared = new WeakMap<Listing, Promise<Groundwork>>();

async function prepare({ listing, services }: Context): Promise<Groundwork> {
  const { secrets: knownSecrets } = await readSetup(services.history.places, listing);
  const asJson = async <Row>(rows: Row[], columns: Record<string, (row: Row) => unknown>): Promise<string> => {
    const values = rows.map((row) => Object.values(columns).map((valueOf) => valueOf(row)));
    const masked = await withoutSecrets(values, knownSecrets);
    // Rows are asked for by id, so an id stays even if it looks like a secret.
    return JSON.stringify(masked.map((row, index) => row.with(0, values[index]?.[0])));
  };
  const sessions = await asJson(
    listing.sessions.map((session): [Session, Listing] => [session, listing]),
    SESSION_COLUMNS,
  );
  const projects = await asJson([...listing.projects.values()], PROJECT_COLUMNS);
  return {
    tables: { sessions, projects },
    knownSecrets,
    byId: listing.sessions.toSorted((a, b) => (a.id < b.id ? -1 : 1)),
  };
}

export const sql = defineQuery({
  description: 'Runs one SELECT on views that are the same for every OpenCode release, with likely secrets masked',
  argument: 'statement',
  examples: [
    '"SELECT id, title FROM opencode.sessions ORDER BY time_updated DESC LIMIT 5"',
    '"SELECT tool, count(*) FROM opencode.tool_calls GROUP BY 1" --json',
  ],
  input: z.object({
    statement: z.string().describe('A SELECT in the SQLite dialect'),
    limit: limitField(DEFAULT_ROWS),
    timeout: z.number().positive().max(86_400).default(TIME_CAP_SECONDS).describe('Stop after this many seconds'),
  }),
  output: z.object({
    columns: z.array(z.string()),
    rows: z.array(z.array(z.union([z.string(), z.number(), z.null()]))),
  }),

  async run({ statement: script, limit, timeout }, context) {
    const statement = theOneSelect(script);
    const { tables, knownSecrets, byId } = await entryOf(prepared, context.listing, () => prepare(context));
    const projections = CONTENT_VIEW_NAMES.filter((view) => mentions(statement, view)).map((view) =>
      project(statement, view),
    );
    const ended = new AbortController();
    const signal = AbortSignal.any([ended.signal, ...(context.signal ? [context.signal] : [])]);
    const overdue = `The statement was stopped at its time cap of ${plural(Math.ceil(timeout), 'second')}.`;
    const timer = setTimeout(() => ended.abort(new InputError(overdue)), timeout * 1000);
    const feeds = new Map<ContentViewName, Feed>();
    const supply: AsyncSupply = (view, sessionId, piece) =>
      entryOf(
        feeds,
        view,
        () => new Feed(context, byId, { projection: project(statement, view), knownSecrets }, signal),
      ).batchWith(sessionId, piece);

    try {
      const job = { statement, limit: limit || Infinity, tables, projections };
      const outcome = await context.services.tasks.runStatement(job, supply, signal);
      if ('refusal' in outcome) throw new InputError(explainFailure(outcome.refusal, statement));
      const { columns, rows, cutBy } = outcome;
      const reason = { limit: 'the row limit', size: `the cap of ${formatCount(RESULT_CAP_CHARACTERS)} characters` };
      if (cutBy) context.warn(`The result was cut after ${plural(rows.length, 'row')}, at ${reason[cutBy]}.`);
      return { columns, rows };
    } finally {
      clearTimeout(timer);
      ended.abort();
    }
  },
});
