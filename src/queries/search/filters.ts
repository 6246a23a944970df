import { fileKey } from '../../cache/indexes/words';
import type { PassageKind } from '../../opencode/content';
import { namesOfTool } from '../../opencode/tools/tool-call';
import type { SqlValue } from '../../sqlite/connection';
import type { Context } from '../context';
import { InputError } from '../query';
import { inProject, type Period, periodOf, type SessionTest } from '../scope';
import type { ParsedQuery } from './syntax';

type Kind = PassageKind | 'title';

const ALL_KINDS: Kind[] = ['title', 'prompt', 'reply', 'reasoning', 'error', 'tool', 'injected'];
const ROLES = new Map<string, Kind[]>([
  ['user', ['prompt']],
  ['assistant', ['reply', 'reasoning', 'error']],
  ['reasoning', ['reasoning']],
  ['tool', ['tool']],
  ['system', ['injected']],
  ['title', ['title']],
]);

const ROLE_NAMES = [...ROLES.keys()];
/** Each becomes an SQL condition, and SQLite refuses a thousand. */
const MAX_FILTERS = 100;

export interface Filters {
  sessions: SessionTest;
  /** Parts of paths, one of which a session must have touched. */
  files: string[];
  kinds: Set<Kind>;
  period: Period;
  /** On the `passages` table. */
  conditions: { sql: string; parameters: SqlValue[] }[];
}

function anyOf(sql: string, parameters: string[]): Filters['conditions'] {
  return parameters.length > 0 ? [{ sql: `(${parameters.map(() => sql).join(' OR ')})`, parameters }] : [];
}

function kindsOfRole(role: string): Kind[] {
  const kinds = ROLES.get(role);
  if (!kinds) throw new InputError(`role:${role} is unknown. There are: ${ROLE_NAMES.join(', ')}.`);
  return kinds;
}

export async function resolveFilters(
  context: Context,
  { filters }: ParsedQuery,
  project: string | undefined,
): Promise<Filters> {
  if (Object.values(filters).flat().length > MAX_FILTERS)
    throw new InputError(`The query has more than ${MAX_FILTERS} filters.`);
  const lower = (values: string[] = []): string[] => values.map((value) => value.toLowerCase());
  const [tools, models, agents, states] = [filters.tool, filters.model, filters.agent, filters.is].map(lower) as [
    string[],
    string[],
    string[],
    string[],
  ];
  const unknown = states.find((state) => !/^(errors?|failed)$/.test(state));
  if (unknown) throw new InputError(`is:${unknown} is unknown. There is only is:error.`);

  let kinds = filters.role ? lower(filters.role).flatMap(kindsOfRole) : ALL_KINDS;
  if (tools.length > 0) kinds = kinds.filter((kind) => kind === 'tool');
  if (states.length > 0) kinds = kinds.filter((kind) => kind === 'tool' || kind === 'error');
  if (models.length + agents.length > 0) kinds = kinds.filter((kind) => kind !== 'title');

  const period = await periodOf({ after: filters.after?.at(-1), before: filters.before?.at(-1) });
  const typed = await Promise.all((filters.project ?? []).map((name) => inProject(context, name)));
  const given = await inProject(context, project);
  return {
    sessions: (session) => given(session) && (typed.length === 0 || typed.some((test) => test(session))),
    files: (filters.file ?? []).map((file) => fileKey(file).replace(/^\.\//, '')),
    kinds: new Set(kinds),
    period,
    conditions: [
      ...(kinds.length < ALL_KINDS.length ? anyOf('kind = ?', kinds) : []),
      ...anyOf('tool = ?', tools.flatMap(namesOfTool)),
      ...anyOf('instr(model, ?)', models),
      ...anyOf('agent = ?', agents),
      ...(states.length > 0 ? [{ sql: 'failed', parameters: [] }] : []),
      ...(filters.after || filters.before
        ? [{ sql: 'time >= ? AND time < ?', parameters: [period.from, period.to] }]
        : []),
    ],
  };
}
