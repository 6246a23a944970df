import * as vscode from 'vscode';
import { distinct } from '../../shared/collections';
import { registerCommands, runCommand } from '../commands';
import type { SessionNode } from './arrangement';
import { pickArrangement, pickFilter } from './option-pickers';
import { SessionsView, type SessionsViewParts } from './sessions-view';

export function registerSessionsView(parts: SessionsViewParts): vscode.Disposable {
  const { list, store } = parts;
  const view = new SessionsView(parts);
  const namesOf = (field: 'agents' | 'models'): string[] =>
    distinct([...list.facts.values()].flatMap((facts) => facts[field])).sort();
  const commands = registerCommands({
    showAllProjects: () => view.change({ allProjects: true }),
    showThisWorkspace: () => view.change({ allProjects: false }),
    arrange: async () => view.change((await pickArrangement(view.options)) ?? {}),
    async filter() {
      const filter = await pickFilter(view.options.filter, {
        tag: store.tags,
        agent: namesOf('agents'),
        model: namesOf('models'),
      });
      if (filter) view.change({ filter });
    },
    clearFilter: () => view.change({ filter: {} }),
    openForkSource: ({ facts }: SessionNode) => runCommand('openSession', { sessionId: facts?.forkSource }),
  });
  return vscode.Disposable.from(view, commands);
}
