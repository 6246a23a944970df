import { distinct, groupBy } from '../shared/collections';
import { fileName, pathKey } from '../shared/paths';
import type { Project, Session } from './model';

/** The name of each session's project, by session id. Projects that share a name get their parent folder too. */
export function nameProjects(sessions: Session[], projects: ReadonlyMap<string, Project>): Map<string, string> {
  // 1.x files every folder outside git under one project, so those go by their own name.
  const homeOf = ({ projectId, root, directory }: Session): string =>
    projects.get(projectId)?.roots[0] ?? root ?? directory;
  const plainName = (session: Session): string => projects.get(session.projectId)?.name || fileName(homeOf(session));
  const names = new Map<string, string>();
  for (const [name, namesakes] of groupBy(sessions, plainName)) {
    const homes = [...groupBy(namesakes, (session) => pathKey(homeOf(session))).values()];
    const paths = homes.map(([session]) => homeOf(session as Session));
    const tails = paths.map((path) => path.split('/').slice(-2).join('/'));
    const labels = homes.length === 1 ? [name] : distinct(tails).length === homes.length ? tails : paths;
    homes.forEach((own, index) => own.forEach(({ id }) => names.set(id, labels[index] ?? name)));
  }
  return names;
}
