import { getSystemErrorMap } from 'node:util';

/** The cause in plain words, without the code, call and path that Node adds. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno } = error as NodeJS.ErrnoException;
  return (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || error.message;
}

export function isAbsent(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
}

export function cannotRead(path: string, reason: string): string {
  return `Cannot read ${path}: ${reason}.`;
}
