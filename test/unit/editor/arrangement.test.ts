import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrange } from '../../../src/editor/sessions/arrangement';

const at = (day, hour = 12) => new Date(2026, 2, day, hour).getTime();
const NOW = at(31);
const BY_DATE = { group: 'date', sort: 'recency', filter: {} };

function data(id, { ownCost = 0, annotation = {}, facts, ...session } = {}) {
  return {
    session: { id, title: id, parentId: null, project: 'shop', createdAt: 0, updatedAt: NOW, ...session },
    ownCost,
    annotation,
    facts,
  };
}
const shape = (nodes) =>
  nodes.map((node) => (node.children.length > 0 ? [node.label ?? node.title, shape(node.children)] : node.title));

test('groups by local day, with pinned sessions first', () => {
  const days = { a: at(31, 0), b: at(30, 23), c: at(24), d: at(23), e: at(0) };
  const sessions = Object.entries(days).map(([id, updatedAt]) => data(id, { updatedAt }));
  expect(
    shape(arrange([...sessions, data('old', { updatedAt: 0, annotation: { pinned: true } })], BY_DATE, NOW)),
  ).toEqual([
    ['Pinned', ['old']],
    ['Today', ['a']],
    ['Yesterday', ['b']],
    ['Previous 7 Days', ['c']],
    ['Previous 30 Days', ['d']],
    ['February 2026', ['e']],
  ]);
});

test('counts subagents in the cost, and keeps the way to one that matches a filter', () => {
  const sessions = [
    data('solo', { ownCost: 5 }),
    data('lead', { ownCost: 1 }),
    data('scout', { parentId: 'lead', ownCost: 2 }),
    data('digger', { parentId: 'lead', ownCost: 4 }),
  ];
  const flat = { group: 'none', sort: 'cost', filter: {} };
  expect(arrange(sessions, flat).map(({ title, cost }) => [title, cost])).toEqual([
    ['lead', 7],
    ['solo', 5],
  ]);
  expect(shape(arrange(sessions, { ...flat, filter: { title: 'SCOUT' } }))).toEqual([['lead', ['scout']]]);
});

test('calls an untitled session by its first prompt', () => {
  const [node] = arrange([data('New session', { untitled: true, facts: { firstPrompt: 'Why?' } })], {
    ...BY_DATE,
    group: 'none',
  });
  expect(node.title).toBe('Why?');
});

test('shows every session exactly once, whatever its parent is', () => {
  const ids = (nodes) => nodes.flatMap((node) => [...(node.sessionId ? [node.sessionId] : []), ...ids(node.children)]);
  const property = fc.property(fc.array(fc.nat(15), { maxLength: 12 }), (parents) => {
    const sessions = parents.map((parent, index) => data(`s${index}`, { parentId: `s${parent}` }));
    expect(ids(arrange(sessions, BY_DATE, NOW)).sort()).toEqual(sessions.map(({ session }) => session.id).sort());
  });
  fc.assert(property, { seed: 3 });
});
