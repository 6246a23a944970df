import { existsSync } from 'node:fs';
import * as z from 'zod';
import { homeOf, recordedFolderIn } from '../../opencode/home';
import { identify } from '../../opencode/project-identity';
import { locateFullOutput } from '../../opencode/side-files';
import { closestFolder, normalizePath, pathWithin } from '../../shared/paths';
import { defineQuery } from '../query';
import { sessionIdField } from '../scope';

const output = z.object({ path: z.string().optional().describe('Absent when it is no longer on this machine') });

export const localFile = defineQuery({
  description: 'Where a path from a session is now: in an open checkout of its project, or where it was',
  input: z.object({ sessionId: sessionIdField, path: z.string(), folders: z.array(z.string()) }),
  output,

  async run({ sessionId, path, folders }, context) {
    const { listing, services } = context;
    const session = context.session(sessionId);
    const recorded = normalizePath(path);
    const root = closestFolder(
      [session.root ?? [], listing.projects.get(session.projectId)?.roots ?? []].flat(),
      recorded,
    );
    // A share, or a path in someone else's history, is looked at only if it is open in the editor.
    const isReachable =
      recordedFolderIn(homeOf(services.history.places, session.source), recorded) === recorded ||
      closestFolder(folders.map(normalizePath), recorded);
    const candidates = isReachable ? [recorded] : [];
    for (const folder of root ? folders : []) {
      const { checkout } = await identify(listing, folder, services.cwd);
      if (root && checkout?.projectIds.has(session.projectId))
        candidates.push(`${checkout.root}/${pathWithin(root, recorded)}`);
    }
    return { path: candidates.find((candidate) => existsSync(candidate)) };
  },
});

export const fullOutput = defineQuery({
  description: 'The file with the whole of some output that OpenCode cut short',
  input: z.object({ sessionId: sessionIdField, path: z.string() }),
  output,
  run: ({ sessionId, path }, context) => ({ path: locateFullOutput(context.session(sessionId), path) }),
});
