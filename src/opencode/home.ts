// Whose history this is, which decides where its configuration is and whether its paths mean anything here.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { DATA_IN_HOME, identityOf, locate, openCodeFolder, type Places } from './locations';

/** With neither, a data folder or file that came alone. */
export interface Home {
  isOwn: boolean;
  /** The copied home folder that holds the data. */
  copy?: string;
}

const RECORDED_HOME = /^(?:(?:[A-Z]:|\/var)?\/(?:Users|home)\/[^/]+|\/root)(?=\/|$)/i;

export function homeOf({ discover }: Places, source: string): Home {
  const dataFolder = dirname(source);
  const own = (): string[] => locate({ folders: [], discover: true }).sources.map(identityOf);
  if (discover || own().includes(identityOf(source))) return { isOwn: true };
  const isInHome = dataFolder.endsWith(sep + DATA_IN_HOME);
  return { isOwn: false, copy: isInHome ? join(dataFolder.slice(0, -DATA_IN_HOME.length), '.') : undefined };
}

export function folderIn({ isOwn, copy }: Home, kind: 'config' | 'cache' | 'state'): string | undefined {
  return isOwn ? openCodeFolder(kind) : copy && openCodeFolder(kind, {}, copy);
}

/** Where a folder that history names can be read. The same path on this machine is another folder, unless it is one's own. */
export function recordedFolderIn({ isOwn, copy }: Home, recorded: string): string | undefined {
  // History must not make this machine contact a host, so a share is not looked at.
  if (isOwn) return recorded && !recorded.startsWith('//') ? recorded : undefined;
  return copy && RECORDED_HOME.test(recorded) ? join(copy, recorded.replace(RECORDED_HOME, '')) : undefined;
}

/** Whether a file exists, and is not a link from someone else's folder to a file of this machine. */
export function isPresentIn({ isOwn, copy }: Home, file: string): boolean {
  if (!existsSync(file)) return false;
  return isOwn || realpathSync(file).startsWith(join(realpathSync(copy ?? dirname(file)), sep));
}
