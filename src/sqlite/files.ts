import { closeSync, openSync, readSync } from 'node:fs';

/** The files cannot be viewed at this moment; another try may succeed. */
export class BusyError extends Error {}

/** Only ENOENT means absent. Windows answers EPERM or EBUSY for a file that is being deleted. */
export function openIfPresent(path: string): number | undefined {
  try {
    return openSync(path, 'r');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return undefined;
    throw code === 'EPERM' || code === 'EBUSY' ? new BusyError(message) : error;
  }
}

export function closeIfOpen(file: number | undefined): void {
  if (file !== undefined) closeSync(file);
}

/** Up to `length` bytes: fewer at the end of the file. */
export function readAt(file: number, position: number, length: number): Buffer {
  const buffer = Buffer.alloc(length);
  return buffer.subarray(0, readSync(file, buffer, 0, length, position));
}

export function isPageSize(size: number): boolean {
  return size >= 512 && size <= 65536 && (size & (size - 1)) === 0;
}
