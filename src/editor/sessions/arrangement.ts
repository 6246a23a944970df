// Which sessions the tree shows, under which groups and in what order.
import type { BrowsedSession } from '../../queries/sessions/browse-sessions';
import type { Facts } from '../../queries/sessions/session-facts';
import { groupBy, sumOf } from '../../shared/collections';
import { startOfDay } from '../../shared/format';
import { containsWords } from '../../shared/matching';
import type { Annotation } from '../stored/store-file';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const RECENT_GROUPS = [
  ['Today', 0],
  ['Yesterday', -1],
  ['Previous 7 Days', -7],
  ['Previous 30 Days', -30],
] as const;

export interface Filter {
  title?: string;
  agent?: string;
  model?: string;
  tag?: string;
  errors?: 'yes';
  archived?: 'only' | 'hidden';
}

export interface Arrangement {
  group: 'date' | 'project' | 'none';
  sort: 'recency' | 'cost' | 'size';
  filter: Filter;
}

export interface SessionData {
  session: BrowsedSession;
  facts: Facts | undefined;
  /** Undefined until the cache has it. */
  ownCost: number | undefined;
  annotation: Annotation;
}

export interface SessionNode extends SessionData {
  sessionId: string;
  title: string;
  children: SessionNode[];
  /** These two include its subagents. */
  cost: number | undefined;
  updatedAt: number;
}

export interface GroupNode {
  kind: 'pinned' | 'date' | 'project';
  label: string;
  children: SessionNode[];
}

const ORDERS: Record<Arrangement['sort'], (node: SessionNode) => number> = {
  recency: ({ updatedAt }) => updatedAt,
  cost: ({ cost }) => cost ?? 0,
  size: ({ facts }) => facts?.messages ?? 0,
};

function passes({ title, session, facts, annotation }: SessionNode, filter: Filter): boolean {
  return (
    (!filter.title || containsWords(title, filter.title)) &&
    (!filter.agent || Boolean(facts?.agents.includes(filter.agent))) &&
    (!filter.model || Boolean(facts?.models.includes(filter.model))) &&
    (!filter.tag || Boolean(annotation.tags?.includes(filter.tag))) &&
    (!filter.errors || Boolean(facts?.errors)) &&
    (filter.archived !== 'only' || Boolean(session.archived))
  );
}

/** A session stays with all its subagents if it passes, and as the way to any subagent that does. */
function filtered(nodes: SessionNode[], filter: Filter): SessionNode[] {
  return nodes.flatMap((node) => {
    if (filter.archived === 'hidden' && node.session.archived) return [];
    if (passes(node, filter)) return node;
    const children = filtered(node.children, filter);
    return children.length > 0 ? { ...node, children } : [];
  });
}

function nest(data: SessionData[]): SessionNode[] {
  const byParent = groupBy(data, ({ session }) => session.parentId);
  const ids = new Set(data.map(({ session }) => session.id));
  const placed = new Set<SessionData>();
  const nodeOf = (own: SessionData): SessionNode => {
    placed.add(own);
    const { session, facts, ownCost } = own;
    const children = (byParent.get(session.id) ?? []).filter((child) => !placed.has(child)).map(nodeOf);
    return {
      ...own,
      sessionId: session.id,
      title: (session.untitled && facts?.firstPrompt) || session.title,
      children: children.sort((a, b) => a.session.createdAt - b.session.createdAt),
      cost: ownCost === undefined ? undefined : ownCost + sumOf(children, ({ cost }) => cost ?? 0),
      updatedAt: children.reduce((latest, { updatedAt }) => Math.max(latest, updatedAt), session.updatedAt),
    };
  };
  const tops = data.filter(({ session }) => !ids.has(session.parentId ?? '')).map(nodeOf);
  // Damaged rows can name each other as parents, and must still show.
  for (const own of data) if (!placed.has(own)) tops.push(nodeOf(own));
  return tops;
}

function dateGroups(now: number): (node: SessionNode) => string {
  const recent = RECENT_GROUPS.map(([label, days]) => ({ label, from: startOfDay(now, days) }));
  return ({ updatedAt }) => {
    const date = new Date(updatedAt);
    return recent.find(({ from }) => updatedAt >= from)?.label ?? `${MONTHS[date.getMonth()]} ${date.getFullYear()}`;
  };
}

export function arrange(
  data: SessionData[],
  { group, sort, filter }: Arrangement,
  now: number = Date.now(),
): (GroupNode | SessionNode)[] {
  const newestFirst = filtered(nest(data), filter).sort((a, b) => b.updatedAt - a.updatedAt);
  const sorted = (nodes: SessionNode[]): SessionNode[] => nodes.sort((a, b) => ORDERS[sort](b) - ORDERS[sort](a));
  const pinned = newestFirst.filter(({ annotation }) => annotation.pinned);
  const rest = newestFirst.filter(({ annotation }) => !annotation.pinned);
  if (group === 'none') return [...sorted(pinned), ...sorted(rest)];
  const groups = [...groupBy(rest, group === 'date' ? dateGroups(now) : ({ session }) => session.project)];
  return [
    ...(pinned.length > 0 ? [{ kind: 'pinned' as const, label: 'Pinned', children: sorted(pinned) }] : []),
    ...groups.map(([label, children]) => ({ kind: group, label, children: sorted(children) })),
  ];
}
