import type { IndexView } from '../../cache/index-view';
import { readTouches, type SessionTouch } from '../../cache/indexes/touches';
import { type Identity, identify } from '../../opencode/project-identity';
import { isWindowsPath, pathKey, pathWithin } from '../../shared/paths';
import type { Context } from '../context';

export interface FileTouch extends SessionTouch {
  /** Matched by project alone: a worktree, a clone, a moved folder, or a template's sibling. */
  otherCheckout: boolean;
  /** Of an earlier file of this name, which a move has since replaced. */
  replaced?: boolean;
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

/** Only the last move onto a name is followed, since it replaced whatever had come there before. */
function touchesOfFile(view: IndexView, identity: Identity, until: number): FileTouch[] {
  const names = new Set(identity.paths.map((path) => path.slice(path.lastIndexOf('/'))));
  const touches = [...names]
    .flatMap((namedLike) => readTouches(view, { namedLike }))
    .flatMap((touch) => (touch.time < until && match(touch, identity, false)) || [])
    .sort(byTime);
  const move = touches.findLast(({ movedFrom, undone }) => movedFrom && !undone);
  if (!move?.movedFrom) return touches;
  const earlier = touchesOfFile(view, formerIdentity(identity, move, move.movedFrom), move.time);
  for (const touch of touches) touch.replaced = touch.time < move.time && touch.otherCheckout === move.otherCheckout;
  // A file that was moved away and back is reached under both names.
  const byPlace = new Map(
    [...touches, ...earlier].map((touch) => [`${touch.messageId} ${touch.part} ${touch.path}`, touch]),
  );
  return [...byPlace.values()].sort(byTime);
}

function byTime(a: FileTouch, b: FileTouch): number {
  return a.time - b.time || (a.part ?? 0) - (b.part ?? 0);
}

/** Every touch of a file, oldest first, following the agent's renames. */
export async function touchesOfFileAt(context: Context, path: string): Promise<FileTouch[]> {
  const identity = await identify(context.listing, path, context.services.cwd);
  return context.useIndex('activity', (view) => touchesOfFile(view, identity, Infinity));
}

/** The same for a path that may be a folder, which gives the touches of all the files in it. */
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
