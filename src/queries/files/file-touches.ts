import type { IndexView } from '../../cache/index-view';
import { readTouches, type SessionTouch } from '../../cache/indexes/touches';
import { type Identity, identify } from '../../opencode/project-identity';
import { isWindowsPath, pathKey, pathWithin } from '../../shared/paths';
import type { Context } from '../context';

export interface FileTouch extends SessionTouch {
  /** Matched by project alone: a worktree, a clone, a moved folder, or a template's sibling. */
  otherCheckout: boolean;
}

function match(touch: SessionTouch, { paths, checkout }: Identity, asFolder: boolean): FileTouch | undefined {
  const fits = (own: string, recorded: string): boolean =>
    asFolder ? own === '' || Boolean(pathWithin(own, recorded)) : pathKey(own) === pathKey(recorded);
  if (paths.some((path) => fits(path, touch.path))) return Object.assign(touch, { otherCheckout: false });
  if (!checkout?.projectIds.has(touch.session.projectId) || touch.relativePath === undefined) return undefined;
  const ignoresCase = isWindowsPath(touch.path) || isWindowsPath(checkout.root);
  const key = (path: string): string => (ignoresCase ? path.toLowerCase() : path);
  return fits(key(checkout.relativePath), key(touch.relativePath))
    ? Object.assign(touch, { otherCheckout: true })
    : undefined;
}

/** The same file under the name that it had before a move. */
function formerIdentity({ checkout }: Identity, move: FileTouch, movedFrom: string): Identity {
  const root = move.relativePath && move.path.slice(0, -move.relativePath.length);
  const relativePath = root && pathWithin(root, movedFrom);
  if (!checkout || !relativePath) return { paths: [movedFrom] };
  return { paths: [`${checkout.root}/${relativePath}`], checkout: { ...checkout, relativePath } };
}

function touchesOfFile(view: IndexView, identity: Identity, until: number): FileTouch[] {
  const names = new Set(identity.paths.map((path) => path.slice(path.lastIndexOf('/'))));
  const touches = [...names]
    .flatMap((namedLike) => readTouches(view, { namedLike }))
    .flatMap((touch) => (touch.time < until && match(touch, identity, false)) || []);
  const earlier = touches.flatMap((move) =>
    move.movedFrom ? touchesOfFile(view, formerIdentity(identity, move, move.movedFrom), move.time) : [],
  );
  // A file moved back and forth is reached by more than one route.
  const byPlace = new Map(
    [...earlier, ...touches].map((touch) => [`${touch.messageId} ${touch.part} ${touch.path}`, touch]),
  );
  return [...byPlace.values()].sort((a, b) => a.time - b.time || (a.part ?? 0) - (b.part ?? 0));
}

/** Every touch of a file, oldest first, following the agent's renames; or of all the files in a folder. */
export async function touchesAt(context: Context, path: string): Promise<{ touches: FileTouch[]; isFolder: boolean }> {
  const identity = await identify(context.listing, path, context.services.cwd);
  return context.useIndex('activity', (view) => {
    const own = identity.kind === 'folder' ? [] : touchesOfFile(view, identity, Infinity);
    if (identity.kind === 'file' || own.length > 0) return { touches: own, isFolder: false };
    const within = identity.checkout?.relativePath ?? identity.paths[0] ?? '';
    const touches = readTouches(view, { mentioning: within.slice(within.lastIndexOf('/') + 1) }).flatMap(
      (touch) => match(touch, identity, true) ?? [],
    );
    return { touches, isFolder: identity.kind === 'folder' || touches.length > 0 };
  });
}
